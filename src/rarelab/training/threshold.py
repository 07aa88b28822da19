"""Choosing the operating point on held-out probabilities, and saying what to expect of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from rarelab.columns.rows import Rows
from rarelab.measures.curve import Curve
from rarelab.runtime.predictor import decision_scores
from rarelab.settings import ThresholdSettings
from rarelab.training.ensemble import HeldOut
from rarelab.wording import joined

DEFAULT_RULE = "best F1"
_OPTIMISM_SAMPLES = 100
_LARGE_TIE, _LEAST_TIED_ROWS = 0.15, 10  # the first is a part of the flagged share
_HARDEST_A_POSITIVE = 2
# The part of the allowed risk that the held-out rows' own luck may use. The rest is for the refit,
# which is not quite any fold's model, and for precision's having many thresholds to try.
_RISK_SHARES = {"recall": 1 / 2, "precision": 1 / 3}


@dataclass(frozen=True)
class OperatingPoint:
    """What to expect on new rows. `shortfall` says which minimum could not be met, if any."""

    threshold: float
    rule: str
    precision: float
    recall: float
    alert_rate: float
    shortfall: str = ""


def rule_name(rule: ThresholdSettings, has_classes: bool = False) -> str:
    sure = f", with {rule.confidence:.4g} confidence" if rule.promised_confidence else ""
    if has_classes or rule.names_classes:
        return f"best macro-F{rule.beta or 1:g}{_minimums_of_classes(rule)}{sure}"
    if rule.cost_miss is not None:
        costs = [
            f"{cost:g}" if isinstance(cost, float) else f"column {cost!r}"
            for cost in (rule.cost_false_alarm, rule.cost_miss)
        ]
        return "least cost (false alarm {}, miss {})".format(*costs)
    if rule.alert_rate is not None:
        return f"alert rate of {rule.alert_rate:g}"
    if rule.min_recall is not None:
        return f"best precision at a recall of at least {rule.min_recall:g}{sure}"
    if rule.min_precision is not None:
        return f"best recall at a precision of at least {rule.min_precision:g}{sure}"
    return f"best F{rule.beta:g}" if rule.beta else DEFAULT_RULE


def _minimums_of_classes(rule: ThresholdSettings) -> str:
    minimums = [
        f"a {score} of at least {least:g} for {whom}"
        for score, given in (("recall", rule.min_recall), ("precision", rule.min_precision))
        for whom, least in (
            [(repr(name), least) for name, least in given.items()]
            if isinstance(given, dict)
            else [("each rare class", given)]
        )
        if least
    ]
    return f" at {joined(minimums, len(minimums))}" if minimums else ""


def choose_threshold(
    held_out: HeldOut, probability: np.ndarray, rule: ThresholdSettings
) -> OperatingPoint:
    rows, name = held_out.rows, rule_name(rule)
    if rows.costs is not None:
        return point_at(rows, decision_scores(probability, rows.costs), 0.5, name)
    if rule.alert_rate is not None:
        (cut,) = cuts_for_shares(rows, probability, np.array([rule.alert_rate]))
        return point_at(rows, probability, float(cut), name)
    curve = Curve.of(rows.y, probability, rows.weights)
    hardest = _hardest_negatives(rows, probability)
    merit, shortfall = _merit(curve, held_out, hardest, rule, _design_effect(held_out, probability))
    best = int(merit(curve).argmax())
    if rule.cost_miss is not None and merit(curve)[best] < 0:
        return OperatingPoint(1.0, name, 0, 0, 0, "At these costs it is cheapest to flag no row.")
    point = point_at(rows, probability, float(curve.threshold[best]), name)
    # The threshold was picked where these rows happen to look good. The bootstrap says how much.
    # All negatives count as if they were sampled as densely as those near the threshold.
    share = np.average(hardest[rows.y == 0], weights=_weights(rows)[rows.y == 0])
    counts = _effective_rows(held_out, hardest) / share, _effective_rows(held_out, rows.y == 1)
    sizes = [max(round(count), 1) for count in counts]
    samples = curve.resampled(np.random.default_rng(0), _OPTIMISM_SAMPLES, (sizes[0], sizes[1]))
    picks = np.arange(_OPTIMISM_SAMPLES), merit(samples).argmax(axis=1)
    precision, recall = (
        float(np.clip(observed[best] - np.mean(again[picks] - observed[picks[1]]), 0, 1))
        for observed, again in (
            (curve.precision, samples.precision),
            (curve.recall, samples.recall),
        )
    )
    return replace(point, precision=precision, recall=recall, shortfall=shortfall)


def threshold_for_minimum(
    held_out: HeldOut, scores: np.ndarray, rule: ThresholdSettings
) -> tuple[float, str]:
    """Return the threshold that `choose_threshold` would, and its shortfall, but no estimates."""
    rows = held_out.rows
    curve, hardest = Curve.of(rows.y, scores, rows.weights), _hardest_negatives(rows, scores)
    merit, shortfall = _merit(curve, held_out, hardest, rule, _design_effect(held_out, scores))
    return float(curve.threshold[merit(curve).argmax()]), shortfall


def point_at(rows: Rows, scores: np.ndarray, threshold: float, name: str) -> OperatingPoint:
    _, false_alarms, missed, caught = np.bincount(
        2 * rows.y + (scores >= threshold), rows.weights, 4
    )
    alerts, total = caught + false_alarms, rows.class_totals().sum()
    precision, recall = caught / (alerts or 1), caught / (caught + missed)
    return OperatingPoint(threshold, name, float(precision), float(recall), float(alerts / total))


def _weights(rows: Rows) -> np.ndarray:
    return np.ones(len(rows)) if rows.weights is None else rows.weights


def _hardest_negatives(rows: Rows, probability: np.ndarray) -> np.ndarray:
    """Mark the negatives whose weights say how precisely false alarms are counted.

    That is all of them, except in a reduced table, whose easy rows weigh far more than its hard.
    """
    is_negative = rows.y == 0
    if not rows.inclusion:
        return is_negative
    scores = np.sort(probability[is_negative])[-_HARDEST_A_POSITIVE * int(rows.y.sum()) :]
    return is_negative & (probability >= scores[0])


def cuts_for_shares(rows: Rows, probability: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Find the threshold that comes closest to flagging each share, midway between two scores."""
    falling, level = np.unique(-probability, return_inverse=True)
    flagged = np.cumsum(np.bincount(level, rows.weights))
    last = np.array([np.abs(flagged / flagged[-1] - share).argmin() for share in shares])
    return -(falling[last] + falling[np.minimum(last + 1, len(falling) - 1)]) / 2


def has_ties_near(rows: Rows, probability: np.ndarray, share: float) -> bool:
    """Tell whether many rows have one and the same score, near the threshold for a share."""
    _, level, counts = np.unique(-probability, return_inverse=True, return_counts=True)
    sizes = np.bincount(level, rows.weights) / rows.class_totals().sum()
    is_near = (np.cumsum(sizes) > share / 2) & (np.cumsum(sizes) - sizes < 2 * share)
    return bool((is_near & (sizes > _LARGE_TIE * share) & (counts >= _LEAST_TIED_ROWS)).any())


def _merit(
    curve: Curve,
    held_out: HeldOut,
    hardest: np.ndarray,
    rule: ThresholdSettings,
    design_effect: float,
) -> tuple[Callable[[Curve], np.ndarray], str]:
    """How good each threshold of a curve is under the rule, and why the rule cannot be met."""
    if isinstance(miss := rule.cost_miss, float) and isinstance(
        alarm := rule.cost_false_alarm, float
    ):
        return lambda c: miss * c.caught - alarm * c.false_alarms, ""
    confidence = rule.promised_confidence
    if recall := rule.minimums.get("recall"):
        positives = _effective_rows(held_out, held_out.rows.y == 1) / design_effect
        least, shortfall = _recall_to_ask(curve, positives, recall, confidence)
        return lambda c: np.where(c.recall >= least - 1e-9, c.precision, -1), shortfall
    if not (wanted := rule.minimums.get("precision", 0)):
        return lambda c: c.f_beta(rule.beta or 1), ""
    margin = (
        _precision_margin(curve, held_out, hardest, confidence, design_effect) if confidence else 0
    )
    most = (curve.precision - margin).max()

    def merit(c: Curve) -> np.ndarray:
        assured = c.precision - margin
        return np.where(assured >= wanted, 1 + c.recall, assured + 1e-9 * c.recall)

    if most >= wanted:
        return merit, ""
    if not confidence:
        return merit, (
            f"A precision of {wanted:g} cannot be met: the most that any threshold reaches on "
            f"the held-out rows is {most:.3f}, and that threshold is used."
        )
    needed = ""
    if wanted < 1:
        count = _positives_needed(wanted, _stricter(confidence, "precision"))
        needed = f": that takes at least {count} positives that score above every negative"
    return merit, (
        f"A precision of {wanted:g} cannot be promised with {confidence:g} confidence"
        f"{needed}. The most that can "
        f"be promised is {most:.3f}, and that threshold is used."
    )


def _stricter(confidence: float, measure: str) -> float:
    return 1 - (1 - confidence) * _RISK_SHARES[measure]


def _positives_needed(share: float, confidence: float) -> int:
    return math.ceil(math.log(1 - confidence) / math.log(share))


def _effective_rows(held_out: HeldOut, among: np.ndarray) -> float:
    """Kish's count. A row that is held out in several repeats counts once."""
    weights = None if held_out.rows.weights is None else held_out.rows.weights[among]
    by_row = np.bincount(held_out.place[among], weights)
    return float(by_row.sum() ** 2 / (by_row**2).sum())


def _design_effect(held_out: HeldOut, probability: np.ndarray) -> float:
    """Return how many positives tell as much as one does, where those of a group score alike."""
    rows = held_out.rows
    if rows.groups is None:
        return 1.0
    ranks = stats.rankdata(probability[rows.y == 1])
    by_group, by_row = (
        (np.bincount(units[rows.y == 1], ranks - ranks.mean()) ** 2).sum()
        for units in (rows.groups, held_out.place)
    )
    return float(max(by_group / by_row, 1)) if by_row else 1.0


def _lower_bound(share: np.ndarray, rows: np.ndarray | float, confidence: float) -> np.ndarray:
    """Clopper and Pearson's. For recall it is the Neyman-Pearson umbrella's order statistic."""
    return np.nan_to_num(stats.beta.ppf(1 - confidence, share * rows, (1 - share) * rows + 1))


def _recall_to_ask(
    curve: Curve, positives: float, wanted: float, confidence: float | None
) -> tuple[float, str]:
    if not confidence:
        return wanted, ""
    assured = _lower_bound(curve.recall.clip(max=1), positives, _stricter(confidence, "recall"))
    if assured[-1] >= wanted:
        return float(curve.recall[(assured >= wanted).argmax()]), ""
    if wanted < 1 and positives >= _positives_needed(wanted, confidence):
        return 1.0, ""
    needed = f"{_positives_needed(wanted, confidence)}" if wanted < 1 else "infinitely many"
    return 1.0, (
        f"A recall of {wanted:g} cannot be promised with {confidence:g} confidence: that takes "
        f"{needed} independent held-out positives, and there are {positives:.0f}. The "
        "threshold catches them all."
    )


def _precision_margin(
    curve: Curve, held_out: HeldOut, hardest: np.ndarray, confidence: float, design_effect: float
) -> np.ndarray:
    """How far below each threshold's precision its lower bound lies."""
    rows = held_out.rows
    repeats = design_effect * len(rows) / len(np.unique(held_out.place))
    # The bound is on the share of flagged rows, counted as drawn; the classes' mean weights then
    # take it to the population. That stays honest where a few heavy negatives are yet to be seen.
    counts, means = [], []
    for among, totals in ((hardest, curve.false_alarms), (rows.y == 1, curve.caught)):
        weights = _weights(rows)[among]
        means.append((weights**2).sum() / weights.sum())
        counts.append(totals / means[-1] / repeats)
    flagged = np.maximum(counts[0] + counts[1], 1e-9)
    low = _lower_bound(counts[1] / flagged, flagged, _stricter(confidence, "precision"))
    return curve.precision - low * means[1] / (low * means[1] + (1 - low) * means[0])
