from . import stats as stats
from .graph.hypergraph import Hypergraph as Hypergraph
