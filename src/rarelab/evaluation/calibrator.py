"""Choosing the held-out rows that calibrate a model and set its threshold, and doing both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.evaluation.members import MemberFits, bare_model, on_common_folds
from rarelab.plan.dataset import Dataset
from rarelab.runtime.predictor import Predictor, calibrate
from rarelab.settings import SearchSettings
from rarelab.training.ensemble import HeldOut
from rarelab.training.folds import FoldSet
from rarelab.training.score_scale import ScoreScale
from rarelab.training.threshold import OperatingPoint, choose_threshold, cuts_for_shares

ENOUGH_TO_CALIBRATE = 60
_ENOUGH_WITHOUT_FORWARD_FOLDS = 20  # other folds would promise more than later rows keep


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
class Calibrated:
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
    needs no labels, and any other rule needs enough positives. Several classes keep to the folds.
    """
    if not (is_refitted(data, settings) and data.test and len(data.split.held_out)):
        return False
    has_enough = data.plan.labels.positive and (settings.alert_rate or _can_calibrate(data))
    return data.splitter.times is not None and bool(has_enough)


def _can_calibrate(data: Dataset) -> bool:
    """Tell whether the test rows have enough positives to do that better than the folds."""
    is_forward = data.train_splitter.times is not None
    enough = ENOUGH_TO_CALIBRATE if is_forward else _ENOUGH_WITHOUT_FORWARD_FOLDS
    return bool(data.test and data.test.y.sum() >= enough)


class Calibrator:
    def __init__(
        self,
        data: Dataset,
        settings: SearchSettings,
        folds: FoldSet,
        threshold_rows: ThresholdRows | None,
        siblings: Siblings | None,
    ) -> None:
        self._data, self._settings, self._folds = data, settings, folds
        self._threshold_rows, self._siblings = threshold_rows, siblings

    def calibrate(self, members: list[MemberFits]) -> tuple[Calibrated, Calibrated]:
        """Calibrate the model to be tested, without the test rows, and the one to be registered."""
        for_test = self._calibrated(members, *on_common_folds(members, self._folds))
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

    def _scale(
        self, members: list[MemberFits], calibrations: list[list[float]]
    ) -> ScoreScale | None:
        scores = [member.siblings for member in members if member.siblings]
        if not self._siblings or len(scores) < len(members):
            return None
        rows, registered = self._siblings.rows, bare_model(self._data, members, calibrations)
        seen, unseen = (_blended(members, side, calibrations) for side in zip(*scores, strict=True))
        return ScoreScale(rows, Predictor(registered).probability(rows.values), seen, unseen)

    def _with_test_alert_rate(
        self, members: list[MemberFits], calibrated: Calibrated
    ) -> Calibrated:
        """Let a model that is only tested flag the asked share. That takes no test row's label."""
        if not (self._data.test and (share := self._settings.alert_rate)):
            return calibrated
        probability = probability_of_test_rows(members, calibrated)
        (cut,) = cuts_for_shares(self._data.test, probability, np.array([share]))
        return replace(calibrated, point=replace(calibrated.point, threshold=float(cut)))

    def _on_newest_rows(self, members: list[MemberFits], earlier: Calibrated) -> Calibrated:
        """Set the threshold on the test rows. With few positives, they set nothing else."""
        test = self._data.test
        assert test
        newest = HeldOut.of(test, [np.arange(len(test))])
        if _can_calibrate(self._data):
            return self._calibrated(members, newest, _test_scores(members))
        probability = probability_of_test_rows(members, earlier)
        point = choose_threshold(newest, probability, self._settings)
        point = replace(point, precision=earlier.point.precision, recall=earlier.point.recall)
        return Calibrated(earlier.calibrations, newest.rows, probability, point)

    def _calibrated(
        self, members: list[MemberFits], held_out: HeldOut, scores: list[np.ndarray]
    ) -> Calibrated:
        calibrations, calibrated = zip(*map(held_out.calibrated, scores), strict=True)
        probability = np.dot([member.weight for member in members], calibrated)
        point = choose_threshold(held_out, probability, self._settings)
        return Calibrated(list(calibrations), held_out.rows, probability, point)


def _test_scores(members: list[MemberFits]) -> list[np.ndarray]:
    return [member.tested.probability for member in members if member.tested]


def probability_of_test_rows(members: list[MemberFits], calibrated: Calibrated) -> np.ndarray:
    return _blended(members, _test_scores(members), calibrated.calibrations)


def _blended(
    members: list[MemberFits], scores: Sequence[np.ndarray], calibrations: list[list[float]]
) -> np.ndarray:
    return np.dot([member.weight for member in members], [*map(calibrate, scores, calibrations)])


def _carried_over(calibrated: Calibrated, scale: ScoreScale) -> Calibrated:
    probability, point = scale.carry_over(calibrated.rows, calibrated.probability, calibrated.point)
    return replace(calibrated, probability=probability, point=point)
