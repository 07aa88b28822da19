"""The alarms of `evaluate`: a worse score, shifted columns, and an unexpected alert rate.

Each sets new rows against the model's card, and allows for chance in both.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.evaluation.intervals import Tested
from rarelab.measures.curve import TITLES
from rarelab.runtime.card import Card
from rarelab.wording import ANY_SCORE, counted, joined, percent, with_interval

# The chance that sound rows raise one alarm. The three together stay well under 5%.
RISK = 0.01
# A refitted model flags somewhat more or fewer rows than the models that set its threshold.
_TOLERATED_FACTOR = 1.5


@dataclass(frozen=True)
class Estimate:
    """A score or a share that rests on `count` independent rows. Its `interval` is at 95%."""

    value: float
    count: float
    interval: tuple[float, float] | None = None

    def margins(self, risk: float) -> tuple[float, float]:
        """Return how far the truth may lie below and above the value, each with this risk.

        A bootstrap of a few positives can be much too narrow, so Jeffreys' binomial interval
        is the least that counts.
        """
        hits = min(self.value, 1) * self.count
        low, high = stats.beta.ppf([risk, 1 - risk], hits + 0.5, self.count - hits + 0.5)
        own_low = own_high = self.value
        if self.interval and tuple(self.interval) != ANY_SCORE:
            own_low, own_high = self.interval
        widening = stats.norm.isf(risk) / stats.norm.isf(0.025)
        return (
            max(self.value - low, widening * (self.value - own_low), 0),
            max(high - self.value, widening * (own_high - self.value), 0),
        )

    def is_below(self, other: "Estimate", risk: float) -> bool:
        """Tell whether this is detectably lower, by Newcombe's sum of the two margins."""
        margin = np.hypot(self.margins(risk)[1], other.margins(risk)[0])
        return bool(other.value - self.value > margin)


def worse_score(
    label: str, card: Card, rows: Rows, tested: Tested, metric: str, risk: float
) -> list[Notice]:
    """Raise `worse` if the metric is detectably lower than on the model's test rows."""
    if metric not in card.test:
        return []
    now = Estimate(tested.scores[metric], rows.y.sum(), tested.intervals[metric])
    then = Estimate(card.test[metric], card.test_positives, card.test_intervals.get(metric))
    if not now.is_below(then, risk):
        return []
    message = (
        f"The {TITLES[metric]} of {label} has fallen to {with_interval(now.value, now.interval)}, "
        f"from {with_interval(then.value, then.interval)} when it was tested. Check the data "
        "feed. If the data is right, retrain the model with `rarelab retrain`."
    )
    return [Notice("worse", message)]


def more_errors(
    label: str, card: Card, rows: Rows, probability: np.ndarray, flagged: np.ndarray, risk: float
) -> list[Notice]:
    """Raise `worse` for rows of one class, if detectably more are misjudged than expected."""
    if not card.error_rates:
        return []
    is_positive = bool(rows.y[0])
    tested_rows = card.test_positives if is_positive else card.test_rows
    expected = card.error_rates[is_positive]
    errors, worst_first = flagged != is_positive, -probability if is_positive else probability
    now, then = _shares(errors, worst_first, rows, expected, tested_rows)
    then = replace(then, count=min(then.count, card.effective_rows or np.inf))
    if not _is_far_below(then, now, risk):
        return []
    fault = "misses {} of these positives" if is_positive else "flags {} of these negatives"
    message = (
        f"{label} {fault.format(percent(now.value))}, where {percent(then.value)} were expected. "
        "Check the data feed, and that the labels are complete."
    )
    return [Notice("worse", message)]


def unexpected_alert_rate(
    label: str, card: Card, rows: Rows, probability: np.ndarray, flagged: np.ndarray, risk: float
) -> list[Notice]:
    """Raise `alert_rate` if far more or far fewer rows are flagged than expected."""
    if "alert_rate" not in card.expected:
        return []
    now, then = _shares(flagged, probability, rows, card.expected["alert_rate"], card.test_rows)
    if card.effective_rows:
        then = replace(then, count=min(card.test_rows or np.inf, card.effective_rows))
    if not (_is_far_below(then, now, risk / 2) or _is_far_below(now, then, risk / 2)):
        return []
    message = (
        f"{label} flags {percent(now.value)} of these rows, where {percent(then.value)} were "
        "expected. Check the data feed, and whether the rate of positives has changed."
    )
    return [Notice("alert_rate", message)]


def shifted_columns(label: str, shifts: pd.DataFrame) -> list[Notice]:
    """Raise `shift` if any column has shifted."""
    if (shifted := shifts[shifts["shifted"]]).empty:
        return []
    described = [
        f"{row['column']!r} ({row['direction']}, a shift of {row['shift']:.0%})"
        for row in shifted.to_dict("records")
    ]
    message = (
        f"The values in {counted(len(described), 'column')} differ from those that {label} was "
        f"trained on: {joined(described)}. Check the source for a change of unit, format or "
        "population."
    )
    return [Notice("shift", message)]


def _shares(
    marked: np.ndarray, scores: np.ndarray, rows: Rows, expected: float, test_rows: float
) -> tuple[Estimate, Estimate]:
    """Return the share of rows that are `marked`, and the card's. Both are taken to be tied alike.

    Few marked rows cannot show that they come together. The rows with the highest `scores` can,
    which would be the marked ones if the share were as expected.
    """
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    cut = np.quantile(scores, np.clip(1 - expected, 0, 1), weights=weights, method="inverted_cdf")
    count = min(effective_rows(among, rows) for among in (marked, scores > cut, scores >= cut))
    now = Estimate(float(np.average(marked, weights=weights)), count)
    return now, Estimate(expected, test_rows * count / rows.table_rows)


def _is_far_below(lower: Estimate, higher: Estimate, risk: float) -> bool:
    return _TOLERATED_FACTOR * lower.value < higher.value and lower.is_below(higher, risk)
