"""The finished models: fits, calibration and threshold put together, and tested."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rarelab.data.rows import Rows
from rarelab.evaluation import drift
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.runtime.columns import State
from rarelab.runtime.predictor import FORMAT_VERSION, Predictor, calibrate, decision_scores
from rarelab.search.problem import Problem
from rarelab.search.refit import Refits
from rarelab.search.selection import Members
from rarelab.search.trial import History
from rarelab.settings import STORED_SETTINGS
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import FoldFit, stored_bytes
from rarelab.training.policy import Policy
from rarelab.training.threshold import OperatingPoint, choose_threshold

_ENOUGH_POSITIVES = 60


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
    calibrations: list[list[float]]
    rows: Rows
    probability: np.ndarray
    point: OperatingPoint


class ModelBuilder:
    def __init__(
        self, problem: Problem, history: History, refits: Refits, profile: State | None
    ) -> None:
        self._problem, self._history, self._refits, self._profile = (
            problem,
            history,
            refits,
            profile,
        )
        data = problem.data
        self._bootstrap = Bootstrap(data.test, data.test_units) if data.test else None

    def build(self, chosen: dict[str, Members]) -> dict[str, FinalModel]:
        """A member whose fit failed or came too late is left out of its blend."""
        refits, models, built = self._refits, dict[str, FinalModel](), dict[Any, FinalModel]()
        for role, members in chosen.items():
            needed = [refits.tested] if self._bootstrap else []
            needed += [] if role == "baseline" else [refits.registered]
            kept = [(t, w) for t, w in members if all(t.number in fits for fits in needed)]
            kept = kept or (chosen["winner"] if role == "blend" else [])
            if kept and needed:
                kept = [(trial, weight / sum(w for _, w in kept)) for trial, weight in kept]
                key = tuple((trial.number, weight) for trial, weight in kept)
                if key not in built:
                    built[key] = self._model(kept)
                models[role] = built[key]
        return models

    def _model(self, members: Members) -> FinalModel:
        refits, numbers = self._refits, [trial.number for trial, _ in members]
        searched = final = self._calibrated(members, *self._search_scores(numbers))
        if refits.threshold_rows and all(number in refits.threshold_scores for number in numbers):
            scores = [refits.threshold_scores[number] for number in numbers]
            final = self._calibrated(members, refits.threshold_rows, scores)
        elif test := self._newest_rows():
            newest = HeldOut.of(test, [np.arange(len(test))])
            final = self._calibrated(
                members, newest, [refits.tested[n].probability for n in numbers]
            )
        tested = self._test(members, searched)
        fits = [refits.registered.get(number) or refits.tested[number] for number in numbers]
        rows = min(refits.rows.get(number, len(self._problem.data.train)) for number in numbers)
        state = self._state(members, fits, final, tested, rows)
        seconds = sum(refits.tested[n].scoring_seconds for n in numbers) if tested else 0.0
        return FinalModel(
            [(trial.policy, weight) for trial, weight in members],
            Predictor(state),
            final.point,
            final.rows,
            decision_scores(final.probability, final.rows.costs),
            tested,
            rows,
            self._problem.refits,
            1e6 * seconds / len(tested.probability) if tested else 0.0,
            stored_bytes(state) / 1e3,
        )

    def _newest_rows(self) -> Rows | None:
        """In time order the test rows are the last fold, and its model the nearest to a refit.

        A refit learns from them anyway. An alert rate needs no labels, and other rules enough.
        """
        problem, data = self._problem, self._problem.data
        if (
            not (problem.refits and data.test and len(data.split.held_out))
            or data.splitter.times is None
        ):
            return None
        return (
            data.test
            if problem.settings.alert_rate or data.test.y.sum() >= _ENOUGH_POSITIVES
            else None
        )

    def _search_scores(self, numbers: list[int]) -> tuple[HeldOut, list[np.ndarray]]:
        folds, own = self._problem.folds, [self._history.held_out[number] for number in numbers]
        count = min(map(len, own))
        held_out = HeldOut.of(folds.rows, [split.held_out for split in folds.splits[:count]])
        return held_out, [np.hstack(each[:count]) for each in own]

    def _calibrated(
        self, members: Members, held_out: HeldOut, scores: list[np.ndarray]
    ) -> _Calibrated:
        calibrations, calibrated = zip(*map(held_out.calibrated, scores), strict=True)
        probability = np.dot([weight for _, weight in members], calibrated)
        point = choose_threshold(held_out, probability, self._problem.settings)
        return _Calibrated(list(calibrations), held_out.rows, probability, point)

    def _test(self, members: Members, found: _Calibrated) -> Tested | None:
        if not self._bootstrap:
            return None
        probability = np.zeros(len(self._bootstrap.rows))
        for (trial, weight), calibration in zip(members, found.calibrations, strict=True):
            probability += weight * calibrate(
                self._refits.tested[trial.number].probability, calibration
            )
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
    """Enough to give probabilities."""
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
