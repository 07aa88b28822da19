"""Warnings where labelled rows speak against a model."""

import numpy as np
from scipy import stats

from rarelab.data.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation.intervals import Tested
from rarelab.settings import ThresholdSettings


def signal_notices(rows: Rows, tested: Tested) -> list[Notice]:
    """A model may rank all rows better than chance, or find a small pocket of the positives."""
    negatives, positives = np.bincount(rows.y)
    rate = rows.class_totals()[1] / rows.class_totals().sum()
    # A bootstrap of a few positives can be narrower than chance itself.
    by_chance = 0.5 + 1.64 * np.sqrt((len(rows) + 1) / (12 * negatives * positives))
    ranks = tested.intervals["roc_auc"][0] > 0.5 and tested.scores["roc_auc"] > by_chance
    if ranks or tested.intervals["pr_auc"][0] > 2 * rate:
        return []
    message = (
        "The model is not detectably better than chance: its test ROC AUC is {:.2f} ({:.2f} to "
        "{:.2f}), and its PR-AUC {:.3f} where guessing gives {:.3f}. Add columns that tell more, "
        "or more positives."
    ).format(tested.scores["roc_auc"], *tested.intervals["roc_auc"], tested.scores["pr_auc"], rate)
    return [Notice("no_signal", message)]


def rule_notices(rows: Rows, tested: Tested, rule: ThresholdSettings, whose: str) -> list[Notice]:
    faults = []
    for name, least in (("recall", rule.min_recall), ("precision", rule.min_precision)):
        low, high = tested.intervals[name]
        if least is not None and high < least and (name == "recall" or tested.flagged.any()):
            found = f"{tested.scores[name]:.3f} ({low:.2f} to {high:.2f})"
            faults.append(f"its {name} there is {found}, where the rule asks for {least:g}")
    if rule.alert_rate is not None:
        share = float(np.average(tested.flagged, weights=rows.weights))
        is_sure = (
            stats.binomtest(round(share * len(rows)), len(rows), rule.alert_rate).pvalue < 0.01
        )
        if is_sure and not 2 / 3 < share / rule.alert_rate < 3 / 2:
            faults.append(f"it flags {share:.2%}, where the rule asks for {rule.alert_rate:.2%}")
    return [
        Notice("threshold_contradicted", f"{whose} contradict the threshold rule: {fault}.")
        for fault in faults
    ]
