"""What other thresholds would give, and the money that a threshold saves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.settings import ThresholdSettings

ALERT_RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
# A threshold is rounded as far as changes the number of alerts by no more than this share.
_ROUNDING_TOLERANCE = 0.01


@dataclass(frozen=True)
class Savings:
    """`saved` is against flagging nothing, which would cost `cost_without_alerts`."""

    saved: float
    cost_without_alerts: float

    @classmethod
    def of(cls, rows: Rows, flagged: np.ndarray, rule: ThresholdSettings) -> "Savings | None":
        if (gains := _gains(rows, rule)) is None:
            return None
        return cls(float(gains[flagged].sum()), float(gains[rows.y == 1].sum()))


def alert_rates_to_show(rows: Rows) -> list[float]:
    """Return `ALERT_RATES`, after lower ones where positives are rarer than the least of those."""
    totals, lower = rows.class_totals(), [rate / 100 for rate in ALERT_RATES[:6]]
    base_rate = totals[1] / totals.sum()
    if base_rate >= ALERT_RATES[0]:
        return list(ALERT_RATES)
    return [rate for rate in lower if rate >= base_rate / 4] + list(ALERT_RATES)


def operating_points(
    rows: Rows,
    probability: np.ndarray,
    rule: ThresholdSettings,
    alert_rates: Sequence[float] = ALERT_RATES,
) -> pd.DataFrame:
    """Find the threshold that comes closest to each `wanted` alert rate, and what it gives.

    Under a cost rule, `saved` is the money saved for each 1,000 rows.
    """
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    falling, level = np.unique(-probability, return_inverse=True)

    def running_total(values: np.ndarray) -> np.ndarray:
        """Sum the values over the rows of the highest 0, 1, 2 and so on distinct scores."""
        return np.append(0, np.cumsum(np.bincount(level, values)))

    alerts, caught = running_total(weights), running_total(weights * rows.y)
    thresholds = [_threshold(falling, alerts, rate) for rate in alert_rates]
    counts = np.searchsorted(falling, -np.array(thresholds), side="right")
    table = pd.DataFrame({"wanted": alert_rates, "threshold": thresholds})
    table["alert_rate"] = alerts[counts] / alerts[-1]
    table["precision"] = pd.Series(caught[counts]) / alerts[counts]
    table["recall"] = caught[counts] / caught[-1]
    if (gains := _gains(rows, rule)) is not None:
        table["saved"] = 1_000 * running_total(gains)[counts] / alerts[-1]
    return table


def _threshold(falling: np.ndarray, alerts: np.ndarray, rate: float) -> float:
    """Cut midway between two scores, with as few digits as a reader needs to copy."""
    count = int(np.abs(alerts[1:] - rate * alerts[-1]).argmin()) + 1
    exact = float(-falling[count - 1 : count + 1].mean())
    for digits in range(3, 12):
        rounded = float(f"{exact:.{digits}g}")
        flagged = alerts[np.searchsorted(falling, -rounded, side="right")]
        if abs(flagged - alerts[count]) <= _ROUNDING_TOLERANCE * alerts[count]:
            return rounded
    return exact


def _gains(rows: Rows, rule: ThresholdSettings) -> np.ndarray | None:
    """Return what flagging each row saves: a miss's cost, or minus a false alarm's."""
    if rule.cost_miss is None:
        return None
    costs = (
        np.array([[rule.cost_false_alarm, rule.cost_miss]]) if rows.costs is None else rows.costs
    )
    gains = np.where(rows.y, costs[:, 1], -costs[:, 0])
    return gains if rows.weights is None else gains * rows.weights
