"""Registered models on new rows: their scores, their differences, and what has shifted."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation import alarms, drift, promises, seen_rows
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.operating_points import Savings
from rarelab.evaluation.top_k import top_k_scores
from rarelab.evaluation.verdict import Difference
from rarelab.runtime.card import Card, RowHashes
from rarelab.runtime.columns import Column
from rarelab.runtime.events import event_keys
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import ScoredRows
from rarelab.runtime.recipe import Recipe
from rarelab.scoring.new_rows import ModelScores, NewRows
from rarelab.settings import ALARMS, ThresholdSettings

# Below this share of known rows, a lead does not come from them.
_HARMLESS_SEEN_SHARE = 0.005


@dataclass(frozen=True)
class Scored:
    """One model on the new rows. `tested` needs both classes, and `shifts` stored summaries.

    `has_seen_the_rows` is None if the model cannot tell whether it learnt from them.
    """

    label: str
    card: Card
    probability: np.ndarray
    flagged: np.ndarray
    scores: dict[str, float]
    tested: Tested | None
    notices: list[Notice]
    shifts: pd.DataFrame | None = None
    has_seen_the_rows: bool | None = None

    def raised(self, *codes: str) -> bool:
        return any(notice.code in codes for notice in self.notices)

    @property
    def is_calibrated(self) -> bool:
        """Whether nothing suggests that its probabilities are wrong for these rows."""
        return not self.raised(*ALARMS)


@dataclass(frozen=True)
class Evaluation:
    """`differences` is each later model minus the first. `segments` is by the column `by`."""

    table: str
    rows: Rows
    is_labelled: bool
    metric: str
    models: list[Scored]
    differences: dict[str, Difference] = field(default_factory=dict)
    level: float = 0.95
    by: str | None = None
    top_k: int | None = None
    period: str = ""
    segments: pd.DataFrame | None = None
    notices: list[Notice] = field(default_factory=list)

    @property
    def has_both_classes(self) -> bool:
        return self.models[0].tested is not None

    def has_same_scores(self, rival: Scored) -> bool:
        """Tell whether a model can differ from the first only in its threshold."""
        return np.array_equal(rival.probability, self.models[0].probability)


class Monitor:
    """Judges models on the same new rows, and raises their warnings.

    Every model is another chance of a false alarm, so the `model_count` models share the risk.
    """

    def __init__(self, new: NewRows, metric: str, model_count: int = 1) -> None:
        self._new, self._metric, self._risk = new, metric, alarms.RISK / model_count
        self._of_whole = Monitor(new.whole, metric, model_count) if new.whole else None
        self.bootstrap = (
            Bootstrap.with_entities(new.rows, new.units) if new.has_both_classes else None
        )

    def judge(self, label: str, of_model: ModelScores, rule: ThresholdSettings) -> Scored:
        """Hold one model's scores to its card and its threshold rule."""
        new, model, probability = self._new, of_model.model, of_model.scored.probability
        rows, card = replace(new.rows, costs=of_model.scored.costs), model.card
        flagged = of_model.scored.flagged(model.threshold)
        scores = alert_scores(rows, new.is_labelled, probability, flagged)
        if card.alert_rate:
            scores["alert_rate_ratio"] = scores["alert_rate"] / card.alert_rate
        if new.is_labelled:
            scores |= savings_and_top_k(rows, probability, flagged, rule, new.top_k)
        tested, notices = None, []
        if self.bootstrap:
            tested = Tested.of(self.bootstrap, probability, flagged)
            scores |= tested.scores
            notices += alarms.worse_score(label, card, rows, tested, self._metric, self._risk)
            notices += promises.rule_notices(rows, tested, rule, f"For {label}, these rows")
        elif new.is_labelled:
            notices += alarms.more_errors(label, card, rows, probability, flagged, self._risk)
        notices += alarms.unexpected_alert_rate(label, card, rows, probability, flagged, self._risk)
        notices += [Notice("suspect_input", f"{label}: {fault}") for fault in of_model.faults]
        scored = Scored(label, card, probability, flagged, scores, tested, notices)
        scored = self._with_shifts(scored, model, of_model.scored)
        if self._of_whole and of_model.whole:
            scored = _with_checks_of(self._of_whole.judge(label, of_model.whole, rule), scored)
        if not scored.is_calibrated:
            scored.scores.pop("estimated_precision", None)
        return scored

    def _with_shifts(self, scored: Scored, model: Model, read: ScoredRows) -> Scored:
        """Add how the rows differ from the training rows, and whether they are among those."""
        label, rows = scored.label, replace(self._new.rows, values=read.values)
        if recipe := Recipe.of_model(model):
            rows = replace(rows, event_keys=event_keys(read.frame, recipe))
        if not model.profile:
            message = (
                f"{label} was stored without summaries of its training rows, so the warnings "
                "`shift` and `alert_rate` cannot be raised, and it is not known whether it learnt "
                "from these rows. A model from `rarelab retrain` has the summaries."
            )
            return replace(scored, notices=[*scored.notices, Notice("no_summaries", message)])
        shifts = drift.column_shifts(
            model.columns, model.profile, usual := rows.uniform(), self._risk
        )
        notices = scored.notices + alarms.shifted_columns(label, shifts)
        seen = _seen_notices(label, model.columns, model.profile.hashes, usual)
        has_seen = bool(seen) if seen or seen_rows.can_tell(model, rows) else None
        moved = {
            "score_shift": drift.score_shift(model.profile.scores, scored.probability, rows.weights)
        }
        scored = replace(scored, scores=scored.scores | moved, notices=notices + seen)
        return replace(scored, shifts=shifts, has_seen_the_rows=has_seen)


def _with_checks_of(whole: Scored, labelled: Scored) -> Scored:
    """Take whatever needs no labels from all rows. A fault shows first in the newest."""
    codes = ("alert_rate", "shift", "suspect_input")
    notices = [notice for notice in labelled.notices if notice.code not in codes]
    notices += [notice for notice in whole.notices if notice.code in codes]
    names = whole.scores.keys() & {"alert_rate", "alert_rate_ratio", "score_shift"}
    scores = labelled.scores | {name: whole.scores[name] for name in names}
    return replace(labelled, scores=scores, notices=notices, shifts=whole.shifts)


def _seen_notices(label: str, columns: list[Column], hashes: RowHashes, rows: Rows) -> list[Notice]:
    """Warn of training rows. Known positives alone are few rows, but decide the scores."""
    positives = rows.take(np.flatnonzero(rows.y))
    for what, among in (("these rows", rows), ("the positives among these rows", positives)):
        if (
            len(among)
            and (share := seen_rows.seen_share(columns, hashes, among)) > _HARMLESS_SEEN_SHARE
        ):
            message = (
                f"{label} was trained on about {share:.1%} of {what}, so its scores are too high. "
                "Evaluate it on rows that came after its training."
            )
            return [Notice("rows_seen_in_training", message)]
    return []


def savings_and_top_k(
    rows: Rows,
    probability: np.ndarray,
    flagged: np.ndarray,
    rule: ThresholdSettings,
    top_k: int | None,
) -> dict[str, float]:
    """Return the scores that only a model with costs, or with a `top_k`, has."""
    savings = Savings.of(rows, flagged, rule)
    return ({"saved": savings.saved} if savings else {}) | top_k_scores(rows, probability, top_k)


def alert_scores(
    rows: Rows, is_labelled: bool, probability: np.ndarray, flagged: np.ndarray
) -> dict[str, float]:
    """Return the scores that need no ranking of two classes, as far as the rows define them.

    Calibrated probabilities say what precision to expect, even without labels.
    """
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    _, false_alarms, missed, caught = np.bincount(2 * rows.y + flagged, weights, 4)
    alerts = caught + false_alarms
    scores = {
        "alert_rate": alerts / weights.sum(),
        "mean_probability": weights @ probability / weights.sum(),
    }
    if alerts:
        scores["estimated_precision"] = weights[flagged] @ probability[flagged] / alerts
    if is_labelled:
        scores["false_alarms"] = false_alarms
        if negatives := weights[rows.y == 0].sum():
            scores["false_positive_rate"] = false_alarms / negatives
        if alerts:
            scores["precision"] = caught / alerts
        if caught + missed:
            scores["recall"] = caught / (caught + missed)
    return {name: float(value) for name, value in scores.items()}
