"""Tests, intervals and recommendations, computed from tables of scores."""

from hypper.stats.benchmarks import (
    mean_won_back,
    selection_by_dataset,
    selection_means,
    selection_pairs,
    won_back,
)
from hypper.stats.paired import PairedTest, compare, corrected_test, holm
from hypper.stats.ranks import RankTest, rank_test
from hypper.stats.recipe import Recommendation, recommend
from hypper.stats.scores import summarise

__all__ = [
    "PairedTest",
    "RankTest",
    "Recommendation",
    "compare",
    "corrected_test",
    "holm",
    "mean_won_back",
    "rank_test",
    "recommend",
    "selection_by_dataset",
    "selection_means",
    "selection_pairs",
    "summarise",
    "won_back",
]
