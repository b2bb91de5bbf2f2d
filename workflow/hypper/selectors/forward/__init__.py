"""Forward selection: a greedy search over an additive model of hyperedges and intersections."""

from hypper.selectors.forward.selector import ForwardSelector as ForwardSelector
