"""Pictures of a table's hypergraph and of its ratings."""

from hypper.plot.graphs import draw_hypergraph, draw_value_ratings

__all__ = ["draw_hypergraph", "draw_value_ratings"]
