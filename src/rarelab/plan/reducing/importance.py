"""Turning a model's view of each row into that row's chance of being kept."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from rarelab.columns.rows import Rows
from rarelab.sources.limits import rows_to_survey

# This share of a class's sample is uniform. That bounds the weights where the model is wrong, and
# gives samplers and summaries rows that were not chosen by any model.
_EVEN_SHARE = 0.35
# Of rows that are kept for their scores, this share are the model's worst mistakes, all of them.
_TOP_SHARE = 0.4
_MOST_LOG_ODDS = 25


def odds_of_error(y: np.ndarray, log_odds: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Return how much each row matters: the model's odds against its label, times its weight."""
    odds = np.exp(
        np.where(y, -log_odds, log_odds).astype(float).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)
    )
    return odds if weights is None else odds * weights + np.exp(-2 * _MOST_LOG_ODDS)


@dataclass(frozen=True)
class ImportanceRule:
    """For each class, a row's chance is `floors` plus `slopes` times its importance.

    A row whose importance is over `certain_above` is always kept.
    """

    floors: np.ndarray
    slopes: np.ndarray
    certain_above: np.ndarray

    @classmethod
    def for_sizes(
        cls,
        sizes: np.ndarray,
        y: np.ndarray,
        importance: np.ndarray,
        sampling_weights: np.ndarray,
        top_share: float = 0.0,
    ) -> "ImportanceRule":
        """Find the chances that keep about `sizes` rows of the table that a sample stands for.

        `top_share` of each size goes to the most important rows of all.
        """
        by_class = [
            _solve(size, importance[y == label], sampling_weights[y == label], top_share)
            for label, size in enumerate(sizes)
        ]
        return cls(*np.array(by_class).T)

    def __call__(self, y: np.ndarray, importance: np.ndarray) -> np.ndarray:
        chances = self.floors[y] + self.slopes[y] * importance
        return np.where(importance > self.certain_above[y], np.maximum(chances, 1), chances)


def rule_for_scored_rows(
    guide: Rows, log_odds: np.ndarray, columns: int, classes: int
) -> ImportanceRule:
    """Find the chances for a pass whose kept rows are to give a model's scores on all rows.

    `guide` is a sample of those rows, to which the model gives these `log_odds`.
    """
    assert guide.inclusion
    weights = guide.with_inclusion(None).fit_weights
    sizes = np.minimum(guide.table_counts(classes), 2 * rows_to_survey(columns) // classes)
    sizes[0] = min(guide.table_counts()[0], rows_to_survey(columns))
    importance = odds_of_error(guide.y, log_odds, weights)
    return ImportanceRule.for_sizes(
        sizes, guide.y, importance, guide.inclusion.sampling_weights, _TOP_SHARE
    )


def _solve(
    size: float, importance: np.ndarray, sampling_weights: np.ndarray, top_share: float
) -> tuple[float, float, float]:
    if not (total := sampling_weights.sum()):
        return 1.0, 0.0, np.inf
    if size >= round(total):
        # All are kept, and their chances only rank them for a smaller sample later.
        floor, slope, _ = (
            _solve(total / 4, importance, sampling_weights, 0) if total > 2 else (1, 0, 0)
        )
        return 1.0, slope / floor, np.inf
    floor, top = _EVEN_SHARE * size / total, np.inf
    if top_share:
        level = 1 - top_share * size / total
        top = float(np.quantile(importance, level, weights=sampling_weights, method="inverted_cdf"))

    def excess(log_slope: float) -> float:
        chances = np.where(importance > top, 1, floor + np.exp(log_slope) * importance)
        return float(sampling_weights @ np.minimum(chances, 1) - size)

    reach = 4 * _MOST_LOG_ODDS
    return floor, float(np.exp(brentq(excess, -reach, reach, xtol=1e-3))), top
