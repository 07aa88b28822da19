"""Whether one policy is better than another, and how sure that is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import stats

Verdict = Literal["helps", "hurts", "no detectable difference"]
_FEW_POINTS = 20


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
        """Nadeau and Bengio's corrected t interval.

        Folds share training rows, so their scores are not independent: `held_out_ratio`,
        validation rows over training rows, widens the interval to allow for that.
        """
        gaps = np.subtract(scores, reference[: len(scores)])
        error = gaps.std(ddof=1) * np.sqrt(1 / len(gaps) + held_out_ratio)
        margin = float(stats.t.ppf((1 + level) / 2, len(gaps) - 1) * error)
        mean = float(gaps.mean())
        return cls(mean, mean - margin, mean + margin, len(gaps))

    @property
    def verdict(self) -> Verdict:
        return "helps" if self.low > 0 else "hurts" if self.high < 0 else "no detectable difference"

    def __str__(self) -> str:
        return f"{self.mean:+z.3f} ({self.low:+.3f} to {self.high:+.3f})"


HEADLINES: dict[str, str] = {
    "helps": "Resampling helps",
    "hurts": "Resampling hurts",
    "no detectable difference": "No detectable difference from resampling",
    "not measured": "Whether resampling helps was not measured",
}


@dataclass(frozen=True)
class Association:
    """Spearman's rank correlation between a measure and a score, with its 95% interval."""

    rho: float
    p_value: float
    count: int
    low: float
    high: float

    @classmethod
    def of(cls, measures: list[float], scores: list[float]) -> "Association | None":
        if len(measures) < 4 or np.ptp(measures) == 0 or np.ptp(scores) == 0:
            return None
        rho, p_value = stats.spearmanr(measures, scores)
        if len(measures) < _FEW_POINTS:
            p_value = _permutation_p_value(measures, scores)
        # Fisher's transform, with Fieller's variance for ranks.
        reach = 1.96 * np.sqrt(1.06 / (len(measures) - 3))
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
    found = stats.permutation_test(
        (ranks,),
        lambda shuffled, axis: np.abs(shuffled @ fixed),
        permutation_type="pairings",
        alternative="greater",
        rng=0,
    )
    return float(found.pvalue)
