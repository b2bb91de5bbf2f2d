"""What `resample` and `select` store of a method's settings, for `train` to replay."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from hypper.classifiers.bags import Bag
from hypper.selectors.size import count_features
from hypper.study.cache import store
from hypper.study.config.building import Setting
from hypper.study.config.settings import PrepareSettings


class Ranking(NamedTuple):
    """The features' positions, best first, and those that the selector itself would keep."""

    order: list[int]
    chosen: list[int]


@dataclass(frozen=True)
class Candidate:
    """One setting of a method: a sampler's bags, a selector's ranking, or neither for `none`."""

    setting: Setting = field(default_factory=dict)
    seconds: float = 0.0
    bags: list[Bag] = field(default_factory=list)
    known_probabilities: bool = True
    ranking: Ranking | None = None

    def features(self, names: list[str], beta: float | None) -> list[str]:
        """Name the features kept, in the table's order. `beta` is the share to cut a ranking at."""
        if self.ranking is None:
            return names
        order, chosen = self.ranking
        kept = order[: count_features(beta, len(names))] if beta else chosen
        return [names[place] for place in sorted(kept)]


@dataclass(frozen=True)
class Prepared:
    """A method's candidates on one fold, or the reason why there are none."""

    settings: PrepareSettings | None
    problem: str
    candidates: list[Candidate]

    def save(self, path: str) -> None:
        """Write a work file."""
        candidates = [vars(c) | {"bags": list(map(vars, c.bags))} for c in self.candidates]
        settings = self.settings and self.settings.model_dump()
        store.save(path, {"settings": settings, "problem": self.problem, "candidates": candidates})

    @classmethod
    def load(cls, path: str) -> Self:
        """Read what `save` wrote."""
        stored = store.load(path)
        for each in stored["candidates"]:
            each["bags"] = [Bag(**bag) for bag in each["bags"]]
            each["ranking"] = each["ranking"] and Ranking(*each["ranking"])
        candidates = [Candidate(**each) for each in stored["candidates"]]
        return cls(PrepareSettings(**stored["settings"]), stored["problem"], candidates)
