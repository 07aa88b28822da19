"""A finished model: its fits, calibration and threshold, and its scores on the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rarelab.data.dataset import Dataset
from rarelab.data.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation import drift, promises
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.operating_points import Savings
from rarelab.evaluation.top_k import top_k_scores
from rarelab.runtime.columns import State
from rarelab.runtime.predictor import FORMAT_VERSION, Predictor, calibrate, decision_scores
from rarelab.settings import STORED_SETTINGS, SearchSettings
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import FoldFit, stored_bytes
from rarelab.training.folds import FoldSet
from rarelab.training.policy import Policy
from rarelab.training.score_scale import ScoreScale
from rarelab.training.threshold import OperatingPoint, choose_threshold, cuts_for_shares
from rarelab.wording import joined

_ENOUGH_TO_CALIBRATE = 60


@dataclass(frozen=True)
class Member:
    """One policy of a model: its fit to be stored, and its fit that scored the test rows.

    `searched` has its probabilities on each of the search's folds, and `rescored` those on the
    threshold folds. `siblings` has those of the rows that show how it spreads its scores.
    """

    policy: Policy
    weight: float
    fit: FoldFit
    tested: FoldFit | None = None
    searched: Sequence[np.ndarray] = ()
    rescored: np.ndarray | None = None
    cut_short: bool = False
    siblings: tuple[np.ndarray, np.ndarray] | None = None


@dataclass(frozen=True)
class Siblings:
    """Some rows, and by trial number their probabilities as seen and as unseen rows."""

    rows: Rows
    by_trial: dict[int, tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class ThresholdRows:
    """The threshold folds' rows. `of_all_rows` is false if the test rows had no part."""

    held_out: HeldOut
    of_all_rows: bool


@dataclass(frozen=True)
class FinalModel:
    """`point` was chosen on the rows `held_out`, which have `held_out_probability`.

    `tested` and `savings` are of the same policies on the training rows alone, before any refit.
    `scoring_ms` is for a thousand rows on one core.
    """

    policies: list[tuple[Policy, float]]
    predictor: Predictor
    point: OperatingPoint
    held_out: Rows
    held_out_probability: np.ndarray
    tested: Tested | None
    savings: Savings | None
    rows: int
    refitted: bool
    scoring_ms: float
    size_kb: float
    notices: list[Notice]

    @property
    def test(self) -> Tested:
        assert self.tested
        return self.tested

    @property
    def threshold(self) -> float | None:
        """The cut on the probability. There is none where each row's own costs decide."""
        return None if self.predictor.state["costs"] else self.point.threshold

    @property
    def name(self) -> str:
        """The policy, or a blend's members. Those that differ only in settings are added up."""
        first = self.policies[0][0]
        if len(self.policies) == 1:
            return first.title
        has_one_sampler = all(policy.sampler == first.sampler for policy, _ in self.policies)
        weights: dict[str, float] = {}
        for policy, weight in self.policies:
            title = policy.classifier_title if has_one_sampler else policy.title
            weights[title] = weights.get(title, 0) + weight
        members = joined([f"{weight:.0%} {title}" for title, weight in weights.items()])
        return f"{members}, all {first.sampler_phrase}" if has_one_sampler else members


@dataclass(frozen=True)
class _Calibrated:
    calibrations: list[list[float]]
    rows: Rows
    probability: np.ndarray
    point: OperatingPoint


def is_refitted(data: Dataset, settings: SearchSettings) -> bool:
    """Tell whether the registered model learns from rows that the tested one did not."""
    return settings.refit and len(data.train) < len(data.rows)


def threshold_from_test(data: Dataset, settings: SearchSettings) -> bool:
    """Tell whether the test rows set the threshold of the refitted model.

    In time order they are the newest fold, and a refit learns from them anyway. An alert rate
    needs no labels, and any other rule needs enough positives.
    """
    if not (is_refitted(data, settings) and data.test and len(data.split.held_out)):
        return False
    has_enough = settings.alert_rate or data.test.y.sum() >= _ENOUGH_TO_CALIBRATE
    return data.splitter.times is not None and bool(has_enough)


class ModelBuilder:
    """Calibrates members, sets their threshold and tests them. `importance` is by role."""

    def __init__(
        self,
        data: Dataset,
        settings: SearchSettings,
        folds: FoldSet,
        threshold_rows: ThresholdRows | None,
        importance: dict[str, dict[str, float]],
        siblings: Siblings | None = None,
    ) -> None:
        self.siblings = siblings
        self._data, self._settings, self._folds = data, settings, folds
        self._threshold_rows, self._importance = threshold_rows, importance
        learnt = data.rows if is_refitted(data, settings) else data.train
        self._profile = drift.summarise(data.schema.columns, learnt) if data.test else None
        self._bootstrap = Bootstrap(data.test, data.test_units) if data.test else None

    def build(self, members: list[Member], role: str) -> FinalModel:
        data, settings = self._data, self._settings
        for_test, final = self._calibrations(members)
        final = replace(final, point=promises.with_alert_rate_checked(final.point, settings))
        tested = self._test(members, for_test)
        rows = min(member.fit.table_rows for member in members)
        state = self._state(members, final, tested, rows)
        state["profile"] = self._profile_of(role, final)
        scoring = sum(member.tested.scoring_seconds for member in members if member.tested)
        refitted, cut_short = is_refitted(data, settings), any(m.cut_short for m in members)
        notices = promises.notices_of_test(data.test, tested, settings, refitted)
        notices += promises.threshold_notices(final.point)
        wanted = len(data.rows) if settings.refit else rows
        notices += promises.fit_notices(cut_short, rows, wanted, bool(data.rows.inclusion))
        return FinalModel(
            [(member.policy, member.weight) for member in members],
            Predictor(state),
            final.point,
            final.rows,
            final.probability,
            tested,
            Savings.of(data.test, tested.flagged, settings) if data.test and tested else None,
            rows,
            refitted,
            1e6 * scoring / len(tested.probability) if tested else 0.0,
            stored_bytes(state) / 1e3,
            notices,
        )

    def _calibrations(self, members: list[Member]) -> tuple[_Calibrated, _Calibrated]:
        """Calibrate the model to be tested, without the test rows, and the one to be registered."""
        count = min(len(member.searched) for member in members)
        scores = [np.hstack(member.searched[:count]) for member in members]
        for_test = self._calibrated(members, self._folds.end_to_end(count), scores)
        rescored = [member.rescored for member in members if member.rescored is not None]
        if self._threshold_rows and len(rescored) == len(members):
            final = self._calibrated(members, self._threshold_rows.held_out, rescored)
            if self._threshold_rows.of_all_rows:
                return for_test, final
            for_test = final
        final = for_test
        if threshold_from_test(self._data, self._settings):
            final = self._on_newest_rows(members, for_test)
        if not (scale := self._scale(members, final.calibrations)) or not final.point.alert_rate:
            return for_test, final
        final = _carried_over(final, scale)
        if not is_refitted(self._data, self._settings):
            return final, final
        return self._with_test_alert_rate(members, for_test), final

    def _scale(self, members: list[Member], calibrations: list[list[float]]) -> ScoreScale | None:
        scores = [member.siblings for member in members if member.siblings]
        if not self.siblings or len(scores) < len(members):
            return None
        rows, registered = self.siblings.rows, base_state(self._data, members, calibrations)
        seen, unseen = (_blended(members, side, calibrations) for side in zip(*scores, strict=True))
        return ScoreScale(rows, Predictor(registered).probability(rows.values), seen, unseen)

    def _with_test_alert_rate(self, members: list[Member], found: _Calibrated) -> _Calibrated:
        """Let a model that is only tested flag the asked share. That takes no test row's label."""
        if not (self._data.test and (share := self._settings.alert_rate)):
            return found
        probability = _test_probability(members, found)
        (cut,) = cuts_for_shares(self._data.test, probability, np.array([share]))
        return replace(found, point=replace(found.point, threshold=float(cut)))

    def _on_newest_rows(self, members: list[Member], earlier: _Calibrated) -> _Calibrated:
        """Set the threshold on the test rows. With few positives, they set nothing else."""
        test = self._data.test
        assert test
        newest = HeldOut.of(test, [np.arange(len(test))])
        if test.y.sum() >= _ENOUGH_TO_CALIBRATE:
            return self._calibrated(members, newest, _test_scores(members))
        probability = _test_probability(members, earlier)
        point = choose_threshold(newest, probability, self._settings)
        point = replace(point, precision=earlier.point.precision, recall=earlier.point.recall)
        return _Calibrated(earlier.calibrations, newest.rows, probability, point)

    def _calibrated(
        self, members: list[Member], held_out: HeldOut, scores: list[np.ndarray]
    ) -> _Calibrated:
        calibrations, calibrated = zip(*map(held_out.calibrated, scores), strict=True)
        probability = np.dot([member.weight for member in members], calibrated)
        point = choose_threshold(held_out, probability, self._settings)
        return _Calibrated(list(calibrations), held_out.rows, probability, point)

    def _test(self, members: list[Member], found: _Calibrated) -> Tested | None:
        if not self._bootstrap:
            return None
        probability = _test_probability(members, found)
        flagged = decision_scores(probability, self._bootstrap.rows.costs) >= found.point.threshold
        tested = Tested.of(self._bootstrap, probability, flagged)
        top_k = top_k_scores(self._bootstrap.rows, probability, self._settings.top_k)
        return replace(tested, scores=tested.scores | top_k)

    def _state(
        self, members: list[Member], found: _Calibrated, tested: Tested | None, rows: int
    ) -> State:
        data, settings = self._data, self._settings
        marks = [settings.decimal, settings.thousands]
        own: State = {"target": data.target, "positive": str(data.labels.positive)}
        own["trust"] = data.trusted
        return base_state(data, members, found.calibrations) | {
            "threshold": found.point.threshold,
            "costs": data.costs,
            "history": data.recipe and data.recipe.as_state(),
            "marks": None if marks == [".", None] else marks,
            "settings": settings.model_dump(mode="json", include=STORED_SETTINGS, exclude_none=True)
            | own,
            "classes": sorted(data.labels.classes, key=str),
            "card": {
                **vars(found.point),
                "rows": rows,
                "test_rows": int(data.counts[1].sum()),
                "test_positives": int(data.counts[1, 1]),
                "test": tested and tested.scores,
                "test_intervals": tested and tested.intervals,
            },
        }

    def _profile_of(self, role: str, found: _Calibrated) -> State | None:
        """Add one model's own scores and importances to the summary of the training rows."""
        if not self._profile:
            return None
        importance = self._importance.get(role, {})
        pairs = zip(self._data.schema.columns, self._profile["columns"], strict=True)
        return self._profile | {
            "columns": [
                about | {"importance": importance.get(column["name"], 0.0)}
                for column, about in pairs
            ],
            "scores": drift.summarise_scores(found.probability, found.rows),
        }


def _test_scores(members: list[Member]) -> list[np.ndarray]:
    return [member.tested.probability for member in members if member.tested]


def _test_probability(members: list[Member], found: _Calibrated) -> np.ndarray:
    return _blended(members, _test_scores(members), found.calibrations)


def _blended(
    members: list[Member], scores: Sequence[np.ndarray], calibrations: list[list[float]]
) -> np.ndarray:
    return np.dot([member.weight for member in members], [*map(calibrate, scores, calibrations)])


def _carried_over(found: _Calibrated, scale: ScoreScale) -> _Calibrated:
    probability, point = scale.carry_over(found.rows, found.probability, found.point)
    return replace(found, probability=probability, point=point)


def base_state(data: Dataset, members: list[Member], calibrations: list[list[float]]) -> State:
    """Return as much of a stored model as is needed to give probabilities."""
    return {
        "format_version": FORMAT_VERSION,
        "columns": data.schema.columns,
        "labels": [data.labels.negative, data.labels.positive],
        "threshold": 0.5,
        "members": [
            {
                "policy": member.policy.describe(),
                "weight": member.weight,
                "calibration": calibration,
                "models": member.fit.models,
                "fitted_samplers": [member.fit.sampler],
            }
            for member, calibration in zip(members, calibrations, strict=True)
        ],
    }
