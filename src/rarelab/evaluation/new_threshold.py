"""Setting a fitted model's threshold again, on rows that it has not learnt from."""

from dataclasses import replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.errors import InputError
from rarelab.evaluation import drift, promises
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.runtime.card import Card
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import ScoredRows
from rarelab.scoring.new_rows import ModelScores, NewRows
from rarelab.settings import ThresholdSettings
from rarelab.training.decision import choose_decision, mean_point
from rarelab.training.ensemble import HeldOut
from rarelab.training.threshold import (
    OperatingPoint,
    choose_threshold,
    cuts_for_shares,
    point_at,
    rule_name,
)
from rarelab.wording import counted

_LEAST_POSITIVES, _LEAST_ALERTS = 10, 10
_WITHOUT_THRESHOLD = ("pr_auc", "roc_auc", "brier", "f1_at_half", "precision_top_k", "macro_pr_auc")


def with_new_threshold(
    model: Model, new: NewRows, scores: ModelScores, rule: ThresholdSettings
) -> Model:
    """Return the model with the rule's threshold for these rows, and a card to match.

    Its probabilities stay as they are, and so do the test scores that no threshold affects.
    """
    whole, of_whole = new.whole or new, scores.whole or scores
    labelled = replace(new.rows, costs=scores.scored.costs)
    probability, has_labels = scores.scored.probability, has_enough_labels(new.rows)
    if model.stack:
        return _with_new_decision(model, new, scores.scored, rule)
    if rule.alert_rate:
        point = _for_alert_rate(whole.rows, of_whole.scored.probability, rule)
        if has_labels:
            known = point_at(labelled, probability, point.threshold, point.rule)
            point = replace(point, precision=known.precision, recall=known.recall)
    elif has_labels:
        whole, of_whole = new, scores
        point = choose_threshold(
            HeldOut.of(labelled, [np.arange(len(labelled))]), probability, rule
        )
    else:
        raise _too_few_labels(model, new, rule)

    rows, read = whole.rows, of_whole.scored
    flagged = read.flagged_at(point.threshold)
    card = _with_point(model.card, point, effective_rows(flagged, rows))
    return replace(
        _with_rule(model, rule, read.probability, rows),
        threshold=point.threshold,
        card=card if has_labels else replace(card, precision=None, recall=None),
    )


def has_enough_labels(rows: Rows, classes: int = 2) -> bool:
    """Tell whether rows can set a threshold by their labels. Without labels, all are negative."""
    return bool(np.bincount(rows.y, minlength=classes).min() >= _LEAST_POSITIVES)


def _with_new_decision(
    model: Model, new: NewRows, read: ScoredRows, rule: ThresholdSettings
) -> Model:
    """Set the thresholds of several classes."""
    rows, names = new.rows, [str(label) for label in model.labels]
    if not has_enough_labels(rows, len(names)):
        counts = np.bincount(rows.y, minlength=len(names))
        have = f"{counts.min()} of {names[counts.argmin()]!r}" if new.is_labelled else "no labels"
        raise InputError(
            f"The thresholds need {_LEAST_POSITIVES} labelled rows of each class, and these rows "
            f"have {have}. Give more labelled rows."
        )
    assert read.by_class is not None
    held_out = HeldOut.of(rows, [np.arange(len(rows))])
    decision, points = choose_decision(held_out, read.by_class, rule, names)
    predicted = decision.predict(read.by_class)
    classes = [
        _with_point(card, point, effective_rows(predicted == code, rows))
        for code, (card, point) in enumerate(zip(model.card.classes, points, strict=True))
    ]
    card = _with_point(model.card, mean_point(points), effective_rows(predicted > 0, rows))
    card = replace(card, threshold=None, classes=classes, confusion=[])
    return replace(_with_rule(model, rule, read.probability, rows), decision=decision, card=card)


def _with_point(card: Card, point: OperatingPoint, worth_rows: float) -> Card:
    return replace(
        card,
        **vars(point),
        test={k: v for k, v in card.test.items() if k in _WITHOUT_THRESHOLD},
        test_intervals={k: v for k, v in card.test_intervals.items() if k in _WITHOUT_THRESHOLD},
        effective_rows=worth_rows,
    )


def _with_rule(model: Model, rule: ThresholdSettings, probability: np.ndarray, rows: Rows) -> Model:
    assert model.profile
    others = {k: v for k, v in model.settings.items() if k not in ThresholdSettings.model_fields}
    profile = replace(model.profile, scores=drift.score_histogram(probability, rows))
    return replace(model, settings=others | rule.rule, profile=profile)


def _for_alert_rate(rows: Rows, probability: np.ndarray, rule: ThresholdSettings) -> OperatingPoint:
    assert rule.alert_rate
    if rows.table_rows < (needed := _LEAST_ALERTS / rule.alert_rate):
        raise InputError(
            f"{counted(rows.table_rows, 'row')} are too few to find the threshold that flags "
            f"{rule.alert_rate:g} of them. Give at least {np.ceil(needed):,.0f}."
        )
    (cut,) = cuts_for_shares(rows, probability, np.array([rule.alert_rate]))
    share = float(np.average(probability >= cut, weights=rows.weights))
    point = OperatingPoint(float(cut), rule_name(rule), 0, 0, share)
    return promises.with_alert_rate_checked(point, rule)


def _too_few_labels(model: Model, new: NewRows, rule: ThresholdSettings) -> InputError:
    negatives, positives = new.rows.table_counts()
    have = (
        f"{positives:,} positives and {negatives:,} negatives" if new.is_labelled else "no labels"
    )
    return InputError(
        f"The threshold for the {rule_name(rule)} needs {_LEAST_POSITIVES} labelled rows of each "
        f"class, and these rows have {have}. Give more labelled rows. Or flag a share of the rows, "
        f"which needs no labels, with --alert-rate {model.card.alert_rate or 0.01:.3g}."
    )
