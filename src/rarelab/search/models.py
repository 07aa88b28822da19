"""The finished models: fits, calibration and threshold put together, and tested."""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.data.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation import drift, promises
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.runtime.columns import State
from rarelab.runtime.predictor import FORMAT_VERSION, Predictor, calibrate, decision_scores
from rarelab.search.final_fit import Refits
from rarelab.search.problem import ENOUGH_TO_CALIBRATE, Problem
from rarelab.search.threshold_folds import ThresholdScores
from rarelab.search.trial import CUT_SHORT, History, Members
from rarelab.settings import STORED_SETTINGS
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import FoldFit, stored_bytes
from rarelab.training.policy import Policy
from rarelab.training.threshold import OperatingPoint, choose_threshold


@dataclass(frozen=True)
class FinalModel:
    """`point` was chosen on the rows `held_out`, with the probabilities `held_out_scores`.

    `tested` is of the same policies on the training rows alone, before any refit.
    `scoring_ms` is for a thousand rows on one core.
    """

    policies: list[tuple[Policy, float]]
    predictor: Predictor
    point: OperatingPoint
    held_out: Rows
    held_out_scores: np.ndarray
    tested: Tested | None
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
    def name(self) -> str:
        if len(self.policies) == 1:
            return self.policies[0][0].title
        return "; ".join(f"{weight:.0%} {policy.title}" for policy, weight in self.policies)


@dataclass(frozen=True)
class _Calibrated:
    """`is_flattered` says that a member stopped early on the very rows that it scored."""

    calibrations: list[list[float]]
    rows: Rows
    probability: np.ndarray
    point: OperatingPoint
    is_flattered: bool = False


class ModelBuilder:
    def __init__(
        self,
        problem: Problem,
        history: History,
        refits: Refits,
        threshold_scores: ThresholdScores | None,
        profile: State | None,
    ) -> None:
        self._problem, self._history, self._refits = problem, history, refits
        self._threshold_scores, self._profile = threshold_scores, profile
        data = problem.data
        self._bootstrap = Bootstrap(data.test, data.test_units) if data.test else None

    def build(self, chosen: dict[str, Members]) -> dict[str, FinalModel]:
        """Make each role's model. Roles with the same members share one.

        A trial whose fit failed is left out, and the winner's notices say so.
        """
        refits, built = self._refits, dict[tuple[tuple[int, float], ...], FinalModel]()
        models, missing = {}, []
        for role, members in chosen.items():
            fits = refits.tested if role == "baseline" else refits.registered
            failed = [trial for trial, _ in members if trial.number in refits.failures]
            missing += [
                promises.fit_failed(role, trial.policy.title, refits.failures[trial.number])
                for trial in failed
            ]
            kept = [(t, weight) for t, weight in members if t.number in fits and t not in failed]
            if role == "blend" and not kept:
                kept = chosen["winner"]
            kept = [(trial, weight / sum(w for _, w in kept)) for trial, weight in kept]
            if key := tuple((trial.number, weight) for trial, weight in kept):
                models[role] = built[key] = built.get(key) or self._model(kept)
        for role in models.keys() & {"winner", "blend"}:
            models[role].notices.extend(n for n in missing if n not in models[role].notices)
        return models

    def _model(self, members: Members) -> FinalModel:
        refits, numbers = self._refits, [trial.number for trial, _ in members]
        for_test, final = self._calibrations(members)
        tested = self._test(members, for_test)
        fits = [refits.registered.get(number) or refits.tested[number] for number in numbers]
        rows = min(fit.table_rows for fit in fits)
        state = self._state(members, fits, final, tested, rows)
        scoring = sum(refits.tested[number].scoring_seconds for number in numbers) if tested else 0
        cut_short = any(trial.outcome.reason == CUT_SHORT for trial, _ in members) or any(
            fit.cut_short for fit in fits + [refits.tested[n] for n in numbers if tested]
        )
        data, settings, refitted = self._problem.data, self._problem.settings, self._problem.refits
        notices = promises.notices_of_test(data.test, tested, settings, refitted)
        notices += promises.threshold_notices(final.point, settings, final.is_flattered)
        notices += promises.fit_notices(cut_short, rows, len(data.rows) if settings.refit else rows)
        return FinalModel(
            [(trial.policy, weight) for trial, weight in members],
            Predictor(state),
            final.point,
            final.rows,
            decision_scores(final.probability, final.rows.costs),
            tested,
            rows,
            refitted,
            1e6 * scoring / len(tested.probability) if tested else 0.0,
            stored_bytes(state) / 1e3,
            notices,
        )

    def _calibrations(self, members: Members) -> tuple[_Calibrated, _Calibrated]:
        """Calibrate the model to be tested, without the test rows, and the one to be registered."""
        folds, more = self._problem.folds, self._threshold_scores
        numbers = [trial.number for trial, _ in members]
        count = min(len(self._history.held_out[number]) for number in numbers)
        scores = [np.hstack(self._history.held_out[number][:count]) for number in numbers]
        for_test = replace(
            self._calibrated(members, folds.end_to_end(count), scores),
            is_flattered=any(trial.outcome.rounds for trial, _ in members),
        )
        if more and all(number in more.probabilities for number in numbers):
            scores = [more.probabilities[number] for number in numbers]
            final = self._calibrated(members, more.held_out, scores)
            return (for_test if more.of_all_rows else final), final
        if self._problem.threshold_from_test:
            return for_test, self._on_newest_rows(members, for_test)
        return for_test, for_test

    def _on_newest_rows(self, members: Members, earlier: _Calibrated) -> _Calibrated:
        """Set the threshold on the test rows. With few positives, they set nothing else."""
        test = self._problem.data.test
        assert test
        newest = HeldOut.of(test, [np.arange(len(test))])
        if test.y.sum() >= ENOUGH_TO_CALIBRATE:
            scores = [self._refits.tested[trial.number].probability for trial, _ in members]
            return self._calibrated(members, newest, scores)
        probability = self._test_probability(members, earlier)
        point = choose_threshold(newest, probability, self._problem.settings)
        point = replace(point, precision=earlier.point.precision, recall=earlier.point.recall)
        return _Calibrated(earlier.calibrations, newest.rows, probability, point)

    def _calibrated(
        self, members: Members, held_out: HeldOut, scores: list[np.ndarray]
    ) -> _Calibrated:
        calibrations, calibrated = zip(*map(held_out.calibrated, scores), strict=True)
        probability = np.dot([weight for _, weight in members], calibrated)
        point = choose_threshold(held_out, probability, self._problem.settings)
        return _Calibrated(list(calibrations), held_out.rows, probability, point)

    def _test_probability(self, members: Members, found: _Calibrated) -> np.ndarray:
        scores = [self._refits.tested[trial.number].probability for trial, _ in members]
        return np.dot([w for _, w in members], list(map(calibrate, scores, found.calibrations)))

    def _test(self, members: Members, found: _Calibrated) -> Tested | None:
        if not self._bootstrap:
            return None
        probability = self._test_probability(members, found)
        flagged = decision_scores(probability, self._bootstrap.rows.costs) >= found.point.threshold
        return Tested.of(self._bootstrap, probability, flagged)

    def _state(
        self,
        members: Members,
        fits: list[FoldFit],
        found: _Calibrated,
        tested: Tested | None,
        rows: int,
    ) -> State:
        data, settings = self._problem.data, self._problem.settings
        marks = [settings.decimal, settings.thousands]
        scores = drift.summarise_scores(found.probability, found.rows.weights)
        own = {"target": data.target, "positive": str(data.labels.positive)}
        return base_state(self._problem, members, fits, found.calibrations) | {
            "threshold": found.point.threshold,
            "costs": data.costs,
            "marks": None if marks == [".", None] else marks,
            "settings": settings.model_dump(mode="json", include=STORED_SETTINGS, exclude_none=True)
            | own,
            "classes": sorted(data.labels.classes, key=str),
            "card": {
                **vars(found.point),
                "rows": rows,
                "test": tested and tested.scores,
                "test_intervals": tested and tested.intervals,
            },
            "profile": self._profile and self._profile | {"scores": scores},
        }


def base_state(
    problem: Problem, members: Members, fits: list[FoldFit], calibrations: list[list[float]]
) -> State:
    """Return as much of a stored model as is needed to give probabilities."""
    return {
        "format_version": FORMAT_VERSION,
        "columns": problem.data.schema.columns,
        "labels": [problem.data.labels.negative, problem.data.labels.positive],
        "threshold": 0.5,
        "members": [
            {
                "policy": trial.policy.describe(),
                "weight": weight,
                "calibration": calibration,
                "models": fit.models,
                "fitted_samplers": [fit.sampler],
            }
            for (trial, weight), fit, calibration in zip(members, fits, calibrations, strict=True)
        ],
    }
