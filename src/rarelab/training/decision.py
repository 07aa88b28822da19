"""Choosing, on held-out probabilities, which of several classes a row is to get."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.errors import InputError, listing
from rarelab.locations import flag
from rarelab.runtime.cells import loose_key
from rarelab.runtime.classes import Decision
from rarelab.settings import Settings, ThresholdSettings
from rarelab.training.ensemble import HeldOut
from rarelab.training.threshold import OperatingPoint, point_at, rule_name, threshold_for_minimum

_ITERATIONS, _PASSES = 20, 25
_LEAST_CUT = 1e-9  # keeps a weight finite
_ONLY_BINARY = ("alert_rate", "cost_miss", "top_k", "increasing", "decreasing")

_Cut = Callable[[np.ndarray], tuple[float, str]]  # from scores to a threshold and its shortfall


def check_rule(settings: Settings, names: list[str]) -> None:
    """Refuse the settings that do not suit a label with these classes."""
    for option in ("min_recall", "min_precision"):
        if not isinstance(by_class := getattr(settings, option, None), dict):
            continue
        if len(names) == 2:
            raise InputError(
                f"{flag(option)} names a class, but the label is binary. Give the number alone."
            )
        if unknown := [name for name in by_class if loose_key(name) not in map(loose_key, names)]:
            raise InputError(
                f"{flag(option)} names {listing(unknown)}, but the classes are "
                f"{listing(names, len(names))}. Give each as CLASS=0.9, with commas between."
            )
    given = [option for option in _ONLY_BINARY if getattr(settings, option, None)]
    if given and len(names) > 2:
        raise InputError(
            f"{flag(given[0])} needs a binary label, and this one has {len(names)} classes. Leave "
            "that setting out. Or name the one class to find with --positive."
        )


def rule_of_class(rule: ThresholdSettings, names: list[str], code: int) -> ThresholdSettings:
    """Return one class's minimum as a binary rule. A bare number holds for every rare class."""
    minimums: dict[str, Any] = {}
    for option in ("min_recall", "min_precision"):
        least = getattr(rule, option)
        if isinstance(least, dict):
            least = {loose_key(name): n for name, n in least.items()}.get(loose_key(names[code]))
        elif code == 0:
            least = None
        minimums |= {option: least} if least else {}
    return ThresholdSettings.resolve(**minimums, confidence=rule.confidence if minimums else None)


def choose_decision(
    held_out: HeldOut, probabilities: np.ndarray, rule: ThresholdSettings, names: list[str]
) -> tuple[Decision, list[OperatingPoint]]:
    """Aim for the best macro-F1, and then depart from that as far as each minimum needs.

    Returns the decision, and what to expect of it for each class.
    """
    rows, rules = held_out.rows, [rule_of_class(rule, names, code) for code in range(len(names))]
    decision = _for_macro_f(rows, probabilities, rule.beta or 1)
    decision, shortfalls = _with_minimums(decision, held_out, probabilities, rules)
    predicted, name = decision.predict(probabilities), rule_name(rule, has_classes=True)
    return decision, [
        replace(
            point_at(rows.one_vs_rest(code), predicted == code, 0.5, name),
            threshold=decision.thresholds[code],
            shortfall=shortfall and f"For the class {names[code]!r}: {shortfall}",
        )
        for code, shortfall in enumerate(shortfalls)
    ]


def _with_minimums(
    decision: Decision, held_out: HeldOut, probabilities: np.ndarray, rules: list[ThresholdSettings]
) -> tuple[Decision, list[str]]:
    """Change the decision until each class keeps its rule. Returns each one's shortfall too.

    One class's change takes rows from the others, so they take turns until none has to move.
    """
    constrained = {code: held_out.one_vs_rest(code) for code, r in enumerate(rules) if r.rule}
    shortfalls = [""] * len(rules)

    def moved_for(code: int, decision: Decision) -> Decision:
        move = _for_recall if rules[code].min_recall else _for_precision
        cut = partial(threshold_for_minimum, constrained[code], rule=rules[code])
        decision, shortfalls[code] = move(decision, probabilities, code, cut)
        return decision

    predicted = decision.predict(probabilities)
    for _ in range(_PASSES):
        for code in constrained:
            decision = moved_for(code, decision)
        before, predicted = predicted, decision.predict(probabilities)
        # Once the commonest class has no row left to give, more turns only pass rows around.
        if (before == predicted).all() or (0 not in constrained and predicted.all()):
            break
    for code in constrained:
        if (moved_for(code, decision).predict(probabilities) != predicted).any():
            shortfalls[code] = "Its minimum cannot be met together with the other classes'."
    return decision, shortfalls


def mean_point(points: list[OperatingPoint]) -> OperatingPoint:
    """Average the rare classes' precision and recall, and add up their alert rates."""
    rare = points[1:]
    return replace(
        points[0],
        precision=fmean(point.precision for point in rare),
        recall=fmean(point.recall for point in rare),
        alert_rate=sum(point.alert_rate for point in rare),
        shortfall=" ".join(point.shortfall for point in points if point.shortfall),
    )


def confusion_matrix(rows: Rows, predicted: np.ndarray, classes: int) -> list[list[float]]:
    """Count the rows by their true class, and then by their prediction."""
    cells = np.bincount(classes * rows.y.astype(int) + predicted, rows.weights, classes**2)
    counts: list[list[float]] = cells.astype(float).reshape(classes, classes).tolist()
    return counts


def _for_macro_f(rows: Rows, probabilities: np.ndarray, beta: float) -> Decision:
    """Give each row the class whose F-score it is expected to raise most.

    That gain depends on the scores that result, so the two are iterated to their fixed point.
    Unlike a search over thresholds, this does not hang on a few lucky rows.
    """
    count = probabilities.shape[1]
    totals, decision = rows.class_totals(count), Decision.likeliest(count)
    for _ in range(_ITERATIONS):
        predicted = decision.predict(probabilities)
        sizes = beta**2 * totals + np.bincount(predicted, rows.weights, count)
        caught = np.diag(confusion_matrix(rows, predicted, count))
        # Half a step at a time, or two decisions could take turns for ever.
        thresholds = (decision.thresholds + caught / sizes) / 2
        weights = np.sqrt(decision.weights * (sizes.min() / sizes))
        decision = Decision(thresholds.tolist(), weights.tolist())
    return decision


def _for_precision(
    decision: Decision, probabilities: np.ndarray, code: int, cut: _Cut
) -> tuple[Decision, str]:
    """Raise a class's threshold, so that it gives up the rows in which its lead is smallest."""
    rival = _best_rival(decision, probabilities, code)
    needed, shortfall = cut(probabilities[:, code] - rival / decision.weights[code])
    thresholds = list(decision.thresholds)
    thresholds[code] = max(thresholds[code], needed)
    return replace(decision, thresholds=thresholds), shortfall


def _for_recall(
    decision: Decision, probabilities: np.ndarray, code: int, cut: _Cut
) -> tuple[Decision, str]:
    """Let a class's probability count for more, by the least factor that gives it enough rows.

    A lower threshold alone would fall below 0, and take rows that cannot be of this class.
    """
    thresholds, weights = list(decision.thresholds), list(decision.weights)
    claim = weights[code] * probabilities[:, code] + 1e-300
    hurdle = _best_rival(decision, probabilities, code) + weights[code] * thresholds[code]
    needed, shortfall = cut(claim / (claim + hurdle.clip(0)))
    factor = max(1 / max(needed, _LEAST_CUT) - 1, 1)
    thresholds[code], weights[code] = thresholds[code] / factor, weights[code] * factor
    return Decision(thresholds, weights), shortfall


def _best_rival(decision: Decision, probabilities: np.ndarray, code: int) -> np.ndarray:
    """Return each row's highest gain among the other classes."""
    return np.delete(decision.gains(probabilities), code, axis=1).max(axis=1)
