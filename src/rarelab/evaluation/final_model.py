"""A finished model: its fits, calibration and threshold, and its scores on the test rows."""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation import drift, promises
from rarelab.evaluation.calibrator import (
    Calibrated,
    Calibrator,
    Siblings,
    ThresholdRows,
    is_refitted,
    probability_of_test_rows,
)
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.members import MemberFits, bare_model, on_common_folds
from rarelab.evaluation.operating_points import Savings
from rarelab.evaluation.top_k import top_k_scores
from rarelab.plan.dataset import Dataset
from rarelab.runtime.card import Card
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor, decision_scores
from rarelab.settings import STORED_SETTINGS, SearchSettings
from rarelab.training.fit import stored_bytes
from rarelab.training.folds import FoldSet
from rarelab.training.policy import Policy
from rarelab.training.threshold import OperatingPoint
from rarelab.wording import counted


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
    test_period: str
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
        return self.predictor.model.one_threshold

    @property
    def is_blend(self) -> bool:
        return len(self.policies) > 1

    @property
    def name(self) -> str:
        """As a sentence has it: the policy, or the size of a blend."""
        if self.predictor.model.stack:
            return f"a stack of {counted(len(self.policies), 'model')}"
        if self.is_blend:
            return f"a blend of {len(self.policies)} models"
        return self.policies[0][0].title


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
        self._data, self._settings, self._importance = data, settings, importance
        self._folds, self._threshold_rows = folds, threshold_rows
        self._calibrator = Calibrator(data, settings, folds, threshold_rows, siblings)
        learnt = data.rows if is_refitted(data, settings) else data.train
        self._profile = drift.profile_of(data.schema.columns, learnt)
        self._bootstrap = Bootstrap.with_entities(data.test, data.test_units) if data.test else None

    def build(self, members: list[MemberFits], role: str) -> FinalModel:
        data, settings = self._data, self._settings
        for_test, final = self._calibrator.calibrate(members)
        final = replace(final, point=promises.with_alert_rate_checked(final.point, settings))
        tested = self._test(members, for_test)
        notices = promises.notices_of_test(
            data.test, tested, settings, is_refitted(data, settings), self._lead_in_folds(members)
        )
        model = self._model(members, role, final, tested)
        return self._finished(members, model, final, tested, notices)

    def _finished(
        self,
        members: list[MemberFits],
        model: Model,
        final: Calibrated,
        tested: Tested | None,
        notices: list[Notice],
    ) -> FinalModel:
        data, settings, rows = self._data, self._settings, model.card.rows
        scoring = sum(member.tested.scoring_seconds for member in members if member.tested)
        refitted, cut_short = is_refitted(data, settings), any(m.cut_short for m in members)
        notices = notices + promises.threshold_notices(final.point.shortfall)
        wanted = len(data.rows) if settings.refit else rows
        notices += promises.fit_notices(cut_short, rows, wanted, bool(data.rows.inclusion))
        return FinalModel(
            [(member.policy, member.weight) for member in members],
            Predictor(model),
            final.point,
            final.rows,
            final.probability,
            tested,
            Savings.of(data.test, tested.flagged, settings) if data.test and tested else None,
            data.test_period,
            rows,
            refitted,
            1e6 * scoring / len(tested.probability) if tested else 0.0,
            stored_bytes(model) / 1e3,
            notices,
        )

    def _learnt_until(self) -> float | None:
        data = self._data
        if (times := data.splitter.times) is None:
            return None
        return float(
            (times if is_refitted(data, self._settings) else times[data.split.train]).max()
        )

    @property
    def _has_folds_like_test(self) -> bool:
        """Folds say nothing of later rows, or of a test file."""
        return self._data.splitter.times is None and bool(len(self._data.split.held_out))

    def _lead_in_folds(self, members: list[MemberFits]) -> float | None:
        """Measure the folds' lead over chance."""
        if not self._has_folds_like_test:
            return None
        held_out, scores = on_common_folds(members, self._folds)
        probability = np.dot([member.weight for member in members], scores)
        return promises.lead_over_chance(held_out, probability)

    def _test(self, members: list[MemberFits], calibrated: Calibrated) -> Tested | None:
        if not self._bootstrap:
            return None
        probability = probability_of_test_rows(members, calibrated)
        flagged = (
            decision_scores(probability, self._bootstrap.rows.costs) >= calibrated.point.threshold
        )
        tested = Tested.of(self._bootstrap, probability, flagged)
        top_k = top_k_scores(self._bootstrap.rows, probability, self._settings.top_k)
        return replace(tested, scores=tested.scores | top_k)

    def _model(
        self,
        members: list[MemberFits],
        role: str,
        final: Calibrated,
        tested: Tested | None,
    ) -> Model:
        data, settings = self._data, self._settings
        marks: list[str | None] = [settings.decimal, settings.thousands]
        given = settings.model_dump(mode="json", include=STORED_SETTINGS, exclude_none=True)
        settled = {"target": data.plan.target, "trust": data.trusted}
        settled |= {"positive": positive} if (positive := data.plan.labels.positive) else {}
        profile = replace(
            self._profile, scores=drift.score_histogram(final.probability, final.rows)
        )
        flagged = decision_scores(final.probability, final.rows.costs) >= final.point.threshold
        model = replace(
            bare_model(data, members, final.calibrations),
            threshold=final.point.threshold,
            costs=data.costs,
            marks=None if marks == [".", None] else marks,
            classes=sorted(data.plan.labels.classes, key=str),
            settings=given | settled,
            plan_id=data.plan.id,
            card=Card(
                **vars(final.point),
                rows=min(member.fit.table_rows for member in members),
                test_rows=int(data.counts[1].sum()),
                test_positives=int(data.counts[1, 1:].sum()),
                test=tested.scores if tested else {},
                test_intervals=tested.intervals if tested else {},
                top_k=settings.top_k,
                effective_rows=effective_rows(flagged, final.rows),
                learnt_until=self._learnt_until(),
            ),
            profile=profile,
        )
        return drift.with_importances(model, self._importance.get(role, {}))
