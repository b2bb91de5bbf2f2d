"""Paired differences in test AP between families of methods."""

import pandas as pd

from hypper.stats.scores import FOLD
from paper_claims.evidence import PAIRING


class Leads:
    """One scenario's scores. Every result is a Series by `PAIRING`."""

    def __init__(self, scores: pd.DataFrame, scenario: str) -> None:
        scored = scores[(scores["scenario"] == scenario) & scores["ap"].notna()]
        self.scores = scored.fillna({"size": -1})

    def at_equal_size(self, first: str, second: str, sizes: list[float] | None = None) -> pd.Series:
        """Return one family's lead over another, as a mean over the sizes that both ran at."""
        lead = (self._by_size(first) - self._by_size(second)).dropna()
        if sizes is not None:
            lead = lead[lead.index.isin(sizes, level="size")]
        return lead.groupby(PAIRING).mean()

    def at_best_size(self, first: str, second: str) -> pd.Series:
        """Return one family's lead over another, each at the size that validates best."""
        return (self._best(first) - self._best(second)).dropna()

    def between_classifiers(self, first: str, second: str, family: str) -> pd.Series:
        """Return one classifier's lead over another after a family, as a mean over its sizes."""
        ap = self._by_size(family).unstack("classifier").reindex(columns=[first, second])
        lead = (ap[first] - ap[second]).groupby(["dataset", *FOLD]).mean()
        return pd.concat({f"{first} − {second}": lead}, names=["classifier"])

    def of(self, family: str) -> pd.DataFrame:
        """Return one family's rows."""
        return self.scores[self.scores["family"] == family]

    def _by_size(self, family: str) -> pd.Series:
        return self.of(family).set_index([*PAIRING, "size"])["ap"]

    def _best(self, family: str) -> pd.Series:
        rows = self.of(family)
        return rows.loc[rows.groupby(PAIRING)["validation_ap"].idxmax()].set_index(PAIRING)["ap"]


def on(differences: dict[str, pd.Series], names: list[str], inside: bool) -> dict[str, pd.Series]:
    """Narrow differences to some datasets, or to all the others."""
    return {
        name: values[values.index.isin(names, level="dataset") == inside]
        for name, values in differences.items()
    }
