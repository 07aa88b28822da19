"""Whether one policy is better than another, and how sure that is."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import stats

from rarelab.wording import ANY_DIFFERENCE, TOO_FEW, digits_apart

Verdict = Literal["helps", "hurts", "no detectable difference"]
_FEW_POINTS = 20
NO_SPREAD = 1e-6


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    folds: int

    @classmethod
    def paired(
        cls, scores: list[float], reference: list[float], held_out_ratio: float, level: float = 0.95
    ) -> "Difference":
        """Compare two policies fold by fold, with Nadeau and Bengio's corrected t interval.

        Folds share training rows, so their scores are not independent: `held_out_ratio`,
        validation rows over training rows, widens the interval to allow for that.
        """
        differences = np.subtract(scores, reference[: len(scores)])
        error = differences.std(ddof=1) * np.sqrt(1 / len(differences) + held_out_ratio)
        margin = float(stats.t.ppf((1 + level) / 2, len(differences) - 1) * error)
        mean = float(differences.mean())
        return cls(mean, mean - margin, mean + margin, len(differences))

    @classmethod
    def from_metrics(cls, row: Mapping[Any, Any]) -> "Difference":
        """Read a difference back from a row of a table that holds its `as_metrics`."""
        return cls(row["difference"], row["difference_low"], row["difference_high"], 0)

    @property
    def verdict(self) -> Verdict:
        return "helps" if self.low > 0 else "hurts" if self.high < 0 else "no detectable difference"

    def as_metrics(self) -> dict[str, float]:
        """Return the difference and its interval under the names that are logged."""
        return {"difference": self.mean, "difference_low": self.low, "difference_high": self.high}

    def __str__(self) -> str:
        """Write the difference, with a fourth digit where an end would round to zero."""
        if (self.low, self.high) == ANY_DIFFERENCE:
            return f"{self.mean:+z.3f} ({TOO_FEW})"
        if self.high - self.low < NO_SPREAD:
            return f"{self.mean:+z.3f} (the same in every {'fold' if self.folds else 'resample'})"
        is_near_zero = any(0 < abs(end) < 0.0005 for end in (self.low, self.high))
        digits = max(4 if is_near_zero else 3, digits_apart(self.low, self.high))
        return f"{self.mean:+z.{digits}f} ({self.low:+.{digits}f} to {self.high:+.{digits}f})"


@dataclass(frozen=True)
class Comparison:
    """Many samplers against no resampling. `differences` is by trial number.

    Their intervals allow for `count` comparisons.
    """

    verdict: str
    differences: dict[int, Difference]
    level: float
    count: int

    @classmethod
    def of(
        cls,
        scores: dict[int, list[float]],
        resampling: set[int],
        baseline: list[float],
        held_out_ratio: float,
        classes: int = 1,
    ) -> "Comparison":
        """Set each finished trial's fold scores against the baseline's, for one of the `classes`.

        One of many may look good by luck, so all intervals have Bonferroni's correction. The
        verdict is read off those same intervals, for the trials in `resampling`.
        """
        level = 1 - 0.05 / (count := classes * max(len(scores), 1))
        differences = {
            number: Difference.paired(fold_scores, baseline, held_out_ratio, level)
            for number, fold_scores in scores.items()
        }
        verdicts = {
            difference.verdict for number, difference in differences.items() if number in resampling
        }
        return cls(overall_verdict(verdicts), differences, level, count)


def overall_verdict(verdicts: Set[str]) -> str:
    """Resampling helps if any of its methods does, and hurts if all do."""
    if not verdicts:
        return "not measured"
    if "helps" in verdicts:
        return "helps"
    return "hurts" if verdicts == {"hurts"} else "no detectable difference"


@dataclass(frozen=True)
class Association:
    """Spearman's rank correlation between a measure and a score, with its 95% interval."""

    rho: float
    p_value: float
    count: int
    low: float
    high: float

    @classmethod
    def of(
        cls, measures: list[float], scores: list[float], groups: int = 1, tests: int = 1
    ) -> "Association | None":
        """Correlate values that were ranked within so many `groups`, as one of so many `tests`."""
        free = len(measures) - groups + 1  # ranking takes each group's mean away
        if free < 4 or np.ptp(measures) == 0 or np.ptp(scores) == 0:
            return None
        rho = stats.spearmanr(measures, scores).statistic
        t = rho * np.sqrt((free - 2) / max(1 - rho**2, 1e-12))
        p_value = 2 * stats.t.sf(abs(t), free - 2)
        if len(measures) < _FEW_POINTS:
            exact = _permutation_p_value(measures, scores)
            p_value = exact if groups == 1 else max(exact, p_value)
        p_value = min(tests * p_value, 1)
        # Fisher's transform, with Fieller's variance for ranks.
        reach = stats.norm.ppf(1 - 0.025 / tests) * np.sqrt(1.06 / (free - 3))
        largest = 1 - 6 / (len(measures) ** 3 - len(measures))  # half a swap short of perfect
        low, high = np.tanh(np.arctanh(np.clip(rho, -largest, largest)) + np.array([-reach, reach]))
        return cls(
            float(rho), float(p_value), len(measures), float(min(low, rho)), float(max(high, rho))
        )

    def __str__(self) -> str:
        return f"{self.rho:+z.2f} ({self.low:+.2f} to {self.high:+.2f})"


def _permutation_p_value(measures: list[float], scores: list[float]) -> float:
    """On few points the usual approximation is too sure: it gives 0 for any four in order."""
    ranks, fixed = stats.rankdata([measures, scores], axis=1) - (len(scores) + 1) / 2
    result = stats.permutation_test(
        (ranks,),
        lambda shuffled, axis: np.abs(shuffled @ fixed),
        permutation_type="pairings",
        alternative="greater",
        rng=0,
    )
    return float(result.pvalue)
