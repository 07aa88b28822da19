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
from rarelab.training.decision import confusion_matrix, rule_of_class

# Below this share of known rows, a lead does not come from them.
_HARMLESS_SEEN_SHARE = 0.005


@dataclass(frozen=True)
class Scored:
    """One model on the new rows. `tested` needs both classes, and `shifts` stored summaries.

    `has_seen_the_rows` is None if the model cannot tell whether it learnt from them.

    Of several `classes`, each is judged against the rest, and has its `rows`. The model's own
    scores are then the rare ones' means, and a row is flagged as any of those.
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
    rows: Rows | None = None
    classes: dict[str, "Scored"] = field(default_factory=dict)
    confusion: list[list[float]] = field(default_factory=list)

    def raised(self, *codes: str) -> bool:
        return any(notice.code in codes for notice in self.notices)

    @property
    def is_calibrated(self) -> bool:
        """Whether nothing suggests that its probabilities are wrong for these rows."""
        return not self.raised(*ALARMS)


@dataclass(frozen=True)
class Evaluation:
    """`differences` is each later model minus the first. `segments` is by the column `by`.

    The `rows` are positive if they are of any rare class.
    """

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
        model, read = of_model.model, of_model.scored
        rows = replace(self._new.rows, costs=read.costs)
        if read.by_class is None:
            tested = self._tested(read.probability, read.predicted)
            scored = Scored(
                label, model.card, read.probability, read.flagged, {}, tested, [], rows=rows
            )
            scored = self._against_card(scored, rule, self._risk)
        else:
            scored = self._of_classes(label, model, rows, read, rule)
        faults = [Notice("suspect_input", f"{label}: {fault}") for fault in of_model.faults]
        scored = replace(scored, notices=scored.notices + faults)
        scored = self._with_shifts(scored, model, read)
        if self._of_whole and of_model.whole:
            scored = _with_checks_of(self._of_whole.judge(label, of_model.whole, rule), scored)
        if not scored.is_calibrated:
            for judged in (scored, *scored.classes.values()):
                judged.scores.pop("estimated_precision", None)
        return scored

    def _tested(self, probability: np.ndarray, predicted: np.ndarray) -> Tested | None:
        return Tested.of(self.bootstrap, probability, predicted) if self.bootstrap else None

    def _against_card(self, scored: Scored, rule: ThresholdSettings, risk: float) -> Scored:
        """Add the scores of a binary decision, and the alarms that its card gives rise to."""
        new, label, card, rows = self._new, scored.label, scored.card, scored.rows
        assert rows
        outputs, notices = (rows, scored.probability, scored.flagged), []
        scores = alert_scores(rows, new.is_labelled, scored.probability, scored.flagged)
        if card.alert_rate:
            scores["alert_rate_ratio"] = scores["alert_rate"] / card.alert_rate
        if new.is_labelled:
            scores |= savings_and_top_k(*outputs, rule, new.top_k)
        if tested := scored.tested:
            scores |= tested.scores
            notices += alarms.worse_score(label, card, rows, tested, self._metric, risk)
            notices += promises.rule_notices(rows, tested, rule, f"For {label}, these rows")
        elif new.is_labelled:
            notices += alarms.more_errors(label, card, *outputs, risk)
        notices += alarms.unexpected_alert_rate(label, card, *outputs, risk)
        return replace(scored, scores=scores, notices=notices)

    def _of_classes(
        self, label: str, model: Model, rows: Rows, read: ScoredRows, rule: ThresholdSettings
    ) -> Scored:
        """Judge each class against the rest, and all rare ones together. They share the risk."""
        assert read.by_class is not None
        names, classes = [str(name) for name in model.labels], dict[str, Scored]()
        tested = self._tested(read.by_class, read.predicted)
        for code, (name, card) in enumerate(zip(names, model.card.classes, strict=True)):
            of_class = Scored(
                label=f"{label} for the class {name!r}",
                card=card,
                probability=read.by_class[:, code],
                flagged=read.predicted == code,
                scores={},
                tested=tested.by_class.get(code) if tested else None,
                notices=[],
                rows=rows.one_vs_rest(code),
            )
            risk = self._risk / 2 / len(names)
            classes[name] = self._against_card(of_class, rule_of_class(rule, names, code), risk)
        # The commonest class's score falls whenever the others grow, though the model is sound.
        notices = [notice for notice in classes[names[0]].notices if notice.code != "worse"]
        classes[names[0]] = replace(classes[names[0]], notices=notices)
        # A mean over other classes than the card's would not compare with it.
        card, any_rare = model.card, rows.with_positives(rows.y > 0)
        if tested and any(bool(c.tested) != bool(c.card.test) for c in classes.values()):
            card = replace(card, test={}, test_intervals={})
        whole = Scored(label, card, read.probability, read.flagged, {}, tested, [], rows=any_rare)
        whole = self._against_card(whole, ThresholdSettings(), self._risk / 2)
        confusion = confusion_matrix(rows, read.predicted, len(names))
        return replace(
            whole,
            notices=whole.notices + [n for scored in classes.values() for n in scored.notices],
            classes=classes,
            confusion=confusion if self._new.is_labelled else [],
        )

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
    classes = {
        name: _with_checks_of(whole.classes[name], c) for name, c in labelled.classes.items()
    }
    return replace(labelled, scores=scores, notices=notices, shifts=whole.shifts, classes=classes)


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
