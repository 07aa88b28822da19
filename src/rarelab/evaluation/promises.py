"""Warnings that a model may not do what was asked of it."""

from dataclasses import replace

import numpy as np
from scipy import stats

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation.intervals import Tested
from rarelab.settings import ThresholdSettings
from rarelab.training.ensemble import HeldOut
from rarelab.training.threshold import OperatingPoint
from rarelab.wording import percent

# The folds' lead over chance, in standard errors. The winner is the luckiest of many trials, so
# even noise gives it one of about 1.
_SOME_LEAD, _CLEAR_LEAD = 1.64, 4
_AGREEING_AUC = 0.55


def lead_over_chance(held_out: HeldOut, probability: np.ndarray) -> float:
    """Return by how many standard errors the ROC AUC of held-out scores is above a half.

    Its variance is DeLong's, with each group, or each row's repeats, as one unit.
    """
    rows = held_out.rows
    units, variance = held_out.place if rows.groups is None else rows.groups, 0.0
    for label in (0, 1):
        of_class, others = probability[rows.y == label], np.sort(probability[rows.y != label])
        below = np.searchsorted(others, of_class, "left") + np.searchsorted(
            others, of_class, "right"
        )
        auc = (shares := below / 2 / len(others)).mean()
        variance += (np.bincount(units[rows.y == label], shares - auc) ** 2).sum() / len(
            of_class
        ) ** 2
    return float((auc - 0.5) / np.sqrt(variance + 1e-12))


def signal_notices(rows: Rows, tested: Tested, lead_in_folds: float | None) -> list[Notice]:
    """Warn unless the model ranks all rows better than chance, or finds a pocket of positives.

    A small test can be lucky or unlucky, so the folds count too if they are rows like its own.
    Of several classes, the mean of the rare ones counts.
    """
    totals, positives = rows.class_totals(), np.bincount(rows.y)[1:]
    rate, positives = totals[1:][positives > 0].mean() / totals.sum(), positives[positives > 0]
    # A bootstrap of a few positives can be narrower than chance itself.
    variances = (len(rows) + 1) / (12 * (len(rows) - positives) * positives)
    by_chance = 0.5 + 1.64 * np.sqrt(variances.sum()) / len(variances)
    ranks = tested.percentiles["roc_auc"][0] > 0.5 and tested.scores["roc_auc"] > by_chance
    if lead_in_folds is not None:
        agrees = lead_in_folds > _CLEAR_LEAD and tested.scores["roc_auc"] > _AGREEING_AUC
        ranks = agrees or (ranks and lead_in_folds > _SOME_LEAD)
    if ranks or tested.percentiles["pr_auc"][0] > 2 * rate:
        return []
    is_ahead = tested.intervals["roc_auc"][0] > 0.5
    is_luck = is_ahead and lead_in_folds is not None and lead_in_folds <= _SOME_LEAD
    message = (
        "The model is not detectably better than chance: its test ROC AUC is "
        f"{tested.describe('roc_auc')}, and its PR-AUC "
        f"{tested.scores['pr_auc']:.3f} where guessing gives {rate:.3f}"
        f"{', but its folds show no such lead' if is_luck else ''}. Add more informative columns, "
        "or more positive rows."
    )
    return [Notice("no_signal", message)]


def rule_notices(rows: Rows, tested: Tested, rule: ThresholdSettings, whose: str) -> list[Notice]:
    faults = []
    for name, least in rule.minimums.items():
        high = tested.intervals[name][1]
        if high < least and (name == "recall" or tested.flagged.any()):
            faults.append(
                f"the {name} is {tested.describe(name)}, where the rule asks for {least:g}"
            )
    if rule.alert_rate is not None:
        share = float(np.average(tested.flagged, weights=rows.weights))
        is_sure = (
            stats.binomtest(round(share * rows.table_rows), rows.table_rows, rule.alert_rate).pvalue
            < 0.01
        )
        if is_sure and not 2 / 3 < share / rule.alert_rate < 3 / 2:
            faults.append(f"{share:.2%} are flagged, where the rule asks for {rule.alert_rate:.2%}")
    return [
        Notice("threshold_contradicted", f"{whose} contradict the threshold rule: {fault}.")
        for fault in faults
    ]


def notices_of_test(
    rows: Rows | None,
    tested: Tested | None,
    rule: ThresholdSettings,
    refitted: bool,
    lead_in_folds: float | None,
) -> list[Notice]:
    if not (rows and tested):
        return []
    whose = "Before the refit, the test rows" if refitted else "The test rows"
    return signal_notices(rows, tested, lead_in_folds) + rule_notices(rows, tested, rule, whose)


def unmet_minimum(point: OperatingPoint, rule: ThresholdSettings) -> tuple[str, float] | None:
    """Return the score and its minimum, if less than that minimum is to be expected."""
    for name, least in rule.minimums.items():
        if round(getattr(point, name), 3) < least:
            return name, least
    return None


def with_alert_rate_checked(point: OperatingPoint, rule: ThresholdSettings) -> OperatingPoint:
    """Give a point a shortfall if it flags far more or far fewer rows than the rule asks for."""
    if not rule.alert_rate or 2 / 3 < point.alert_rate / rule.alert_rate < 3 / 2:
        return point
    shortfall = (
        f"An alert rate of {rule.alert_rate:g} cannot be met: too few rows have distinct scores "
        f"there. The closest threshold flags {percent(point.alert_rate)}, and is used."
    )
    return replace(point, shortfall=shortfall)


def threshold_notices(shortfall: str) -> list[Notice]:
    return [Notice("threshold_shortfall", shortfall)] if shortfall else []


def fit_notices(
    cut_short: bool, rows_used: int, rows_wanted: int, is_reduced: bool
) -> list[Notice]:
    notices, rows = [], "kept rows" if is_reduced else "rows"
    if rows_used < rows_wanted:
        message = (
            f"The model was trained on {rows_used:,} of {rows_wanted:,} {rows}, because there "
            "was no time for all. Raise --time-budget."
        )
        notices.append(Notice("refit_sample", message))
    if cut_short:
        message = "The time ran out before the model had finished training. Raise --time-budget."
        notices.append(Notice("cut_short", message))
    return notices


def sampled_test(rows_used: int, rows: int, seconds: float) -> Notice:
    message = (
        f"The model would need about {seconds:,.0f} s to score all {rows:,} test rows, so its "
        f"test scores are estimated from {rows_used:,} of them, weighted to stand for all. "
        "For the full test, run `rarelab register` with this run's id, which has no time budget."
    )
    return Notice("test_sample", message)


def test_of_changed_table(rows_used: int, rows: int) -> Notice:
    message = (
        f"The table has changed since it was first read, so its {rows:,} test rows cannot be read "
        f"again. The test scores are estimated from the {rows_used:,} that were kept then, "
        "weighted to stand for all."
    )
    return Notice("test_sample", message)


def fit_failed(role: str, title: str, reason: str) -> Notice:
    consequences = {
        "winner": "The model goes without it",
        "blend": "The blend goes without it",
        "resampled": "No model is registered as `resampled`",
        "baseline": "The test scores have no baseline to be compared with",
    }
    return Notice("fit_failed", f"The final fit of {title} failed: {reason}. {consequences[role]}.")
