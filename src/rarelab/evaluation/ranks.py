"""Ranking samplers over several tables, after Demšar (JMLR 2006) and Benavoli and others (2016)."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rarelab.evaluation.verdict import Verdict

LEVEL = 0.05
_MOST_TABLES_FOR_EXACT_TEST = 50


@dataclass(frozen=True)
class Ranking:
    """`scores` has a row for each table and a column for each sampler, with NaN where it has none.

    `mean_ranks` is by sampler, the best first. `pairs` has a row for each two samplers that share
    a table, with the one that tends to score `higher`, the `lower` one, and Holm's `p_value`.
    """

    scores: pd.DataFrame
    mean_ranks: pd.Series
    friedman_p_value: float | None
    pairs: pd.DataFrame

    @classmethod
    def of(cls, scores: pd.DataFrame) -> "Ranking":
        scored = scores.dropna(axis="columns", how="all")
        ranks = scored.rank(axis="columns", ascending=False)
        # Where a table lacks some samplers, the others' ranks are stretched over the whole scale.
        stretched = ranks.mul(
            (ranks.shape[1] + 1) / (ranks.count(axis="columns") + 1), axis="index"
        )
        mean_ranks = stretched.mean().sort_values(kind="stable")
        return cls(scores, mean_ranks, _friedman(ranks), _pairs(scored[mean_ranks.index]))

    def pair(self, first: str, second: str) -> dict[str, Any] | None:
        of_both = self.pairs[["higher", "lower"]].isin([first, second]).all(axis="columns")
        return self.pairs[of_both].iloc[0].to_dict() if of_both.any() else None

    def differ(self, first: str, second: str) -> bool:
        """Tell whether both Friedman's test and the pair's own show a difference."""
        if self.friedman_p_value is None or self.friedman_p_value > LEVEL:
            return False
        pair = self.pair(first, second)
        return pair is not None and pair["p_value"] <= LEVEL

    def verdict(self, sampler: str, baseline: str) -> Verdict:
        if not (pair := self.pair(sampler, baseline)) or not self.differ(sampler, baseline):
            return "no detectable difference"
        return "helps" if pair["higher"] == sampler else "hurts"

    def cliques(self) -> list[list[str]]:
        """List the longest runs of neighbours in rank of which no two differ detectably."""
        names, cliques, end = list(self.mean_ranks.index), [], 0
        for start in range(len(names)):
            reached = end = max(end, start + 1)
            while end < len(names) and not any(
                self.differ(n, names[end]) for n in names[start:end]
            ):
                end += 1
            if end > reached:
                cliques.append(names[start:end])
        return cliques

    @property
    def least_tables(self) -> int:
        """The fewest tables on which any pair could differ, even if one sampler always won."""
        return math.ceil(1 + math.log2(max(len(self.pairs), 1) / LEVEL))


def _friedman(ranks: pd.DataFrame) -> float | None:
    """Test whether all samplers rank alike. Unlike SciPy's, this form allows for missing scores.

    It is Benard and van Elteren's, and equals Friedman's, with ties, where no score is missing.
    """
    centred = ranks.sub(ranks.mean(axis="columns"), axis="index").to_numpy()
    covariance = np.zeros((ranks.shape[1], ranks.shape[1]))
    for row in centred:
        if (count := (present := ~np.isnan(row)).sum()) > 1:
            shuffled = (count * np.diag(present) - np.outer(present, present)) / (count - 1)
            covariance += np.nanmean(row**2) * shuffled
    if len(ranks) < 2 or not covariance.any():
        return None
    sums = np.nansum(centred, axis=0)
    statistic = sums @ np.linalg.pinv(covariance, 1e-9, hermitian=True) @ sums
    return float(stats.chi2.sf(statistic, np.linalg.matrix_rank(covariance, 1e-9)))


def _pairs(scores: pd.DataFrame) -> pd.DataFrame:
    """Give each pair Wilcoxon's signed-rank test, which no third sampler can sway."""
    rows = []
    for first, second in combinations(scores, 2):
        differences = (scores[first] - scores[second]).dropna().to_numpy()
        tables, differences, p_value = len(differences), differences[differences != 0], 1.0
        if len(differences):
            is_exact = len(differences) <= _MOST_TABLES_FOR_EXACT_TEST
            p_value = stats.wilcoxon(
                differences, method="exact" if is_exact else "asymptotic"
            ).pvalue
        is_higher = np.sign(differences) @ stats.rankdata(abs(differences)) >= 0
        if tables:
            rows.append((*((first, second) if is_higher else (second, first)), tables, p_value))
    pairs = pd.DataFrame(rows, columns=["higher", "lower", "tables", "p_value"])
    pairs = pairs.sort_values("p_value", kind="stable", ignore_index=True)
    holm = (pairs["p_value"].astype(float) * np.arange(len(pairs), 0, -1)).cummax().clip(upper=1)
    return pairs.assign(p_value=holm)
