"""Choosing the operating point on out-of-fold probabilities."""

from dataclasses import dataclass

import numpy as np

from rarelab.model.curve import Curve
from rarelab.settings import ThresholdSettings


@dataclass(frozen=True)
class OperatingPoint:
    """`shortfall` says which minimum could not be met, if any."""

    threshold: float
    rule: str
    precision: float
    recall: float
    shortfall: str = ""


def choose_threshold(
    y: np.ndarray, probability: np.ndarray, rule: ThresholdSettings
) -> OperatingPoint:
    curve, shortfall = Curve.of(y, probability), ""
    precision, recall = curve.precision, curve.recall
    if rule.cost_miss is not None and rule.cost_false_alarm is not None:
        name = f"least cost (false alarm {rule.cost_false_alarm:g}, miss {rule.cost_miss:g})"
        saving = rule.cost_miss * curve.caught - rule.cost_false_alarm * curve.false_alarms
        if saving.max() < 0:
            return OperatingPoint(
                1.0, name, 0.0, 0.0, "At these costs it is cheapest to flag no row."
            )
        best = saving.argmax()
    elif rule.min_recall is not None:
        name = f"best precision at a recall of at least {rule.min_recall:g}"
        best = np.where(recall >= rule.min_recall, precision, -1).argmax()
    elif rule.min_precision is not None:
        name = f"best recall at a precision of at least {rule.min_precision:g}"
        best = np.where(precision >= min(rule.min_precision, precision.max()), recall, -1).argmax()
        if precision.max() < rule.min_precision:
            shortfall = (
                f"A precision of {rule.min_precision:g} cannot be met: the most that any threshold "
                f"reaches out of fold is {precision.max():.3f}, and that threshold is used."
            )
    else:
        name = f"best F{rule.beta or 1:g}"
        best = curve.f_beta(rule.beta or 1).argmax()
    return OperatingPoint(
        float(curve.threshold[best]), name, float(precision[best]), float(recall[best]), shortfall
    )
