"""The two further fits of a chosen policy that show how its model will spread new rows' scores.

`training/score_scale.py` says why. Where there are threshold folds of all rows, those show it.
"""

from functools import cached_property
from typing import Any

import numpy as np

from rarelab.columns.hashes import mixed
from rarelab.columns.rows import Rows
from rarelab.evaluation.calibrator import Siblings, threshold_from_test
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job, Scheduler
from rarelab.search.finished import REGISTERED_ROLES, Members
from rarelab.search.problem import Problem
from rarelab.stored.trial import Trial
from rarelab.training.fit import FoldFit
from rarelab.training.score_scale import MOST_SCORED_ROWS

# Of the rows, so large a part is scored that about so many are flagged.
_SCORED_SHARES, _FLAGGED_ROWS = (0.25, 0.5), 200


class SiblingFits:
    """They learn from at most `most_rows` of the rows of the model to be registered."""

    def __init__(self, problem: Problem, scheduler: Scheduler, most_rows: int) -> None:
        self._problem, self._scheduler, self._most_rows = problem, scheduler, most_rows
        settings, data = problem.settings, problem.data
        self._is_required = settings.alert_rate is not None
        # Models of the past differ most from the one of all rows. Costs by row have no threshold.
        self._is_wanted = self._is_required or (
            "in time order" in problem.traits and not data.costs
        )

    def jobs(self, members: dict[str, Members], with_folds: set[int]) -> list[list[Job]]:
        """List a batch for each model that there is time for, unless all its trials have folds."""
        if not self._is_wanted:
            return []
        batches, known = [], set[int]()
        for role in REGISTERED_ROLES:
            trials = [trial for trial, _ in members.get(role, [])]
            if not with_folds.issuperset(trial.number for trial in trials):
                batches.append(
                    [job for t in trials if t.number not in known for job in self._jobs(t)]
                )
                known |= {trial.number for trial in trials}
        return self._scheduler.affordable(batches, "threshold")

    def needed_by(self, trial: Trial) -> list[Job]:
        """List the fits without which a model with this trial would flag the wrong share."""
        return self._jobs(trial) if self._is_wanted else []

    def scores(self, results: dict[Any, Any]) -> Siblings | None:
        """Gather the probabilities of each trial whose two fits ended."""
        if not (numbers := {label[1] for label in results if label[0] == "sibling"}):
            return None
        scored, half, _ = self._rows
        by_trial, places = {}, np.arange(len(half))
        for number in numbers:
            fits = [results["sibling", number, left_out] for left_out in (0, 1)]
            if all(isinstance(fit, FoldFit) and not fit.cut_short for fit in fits):
                both = np.array([fit.probability for fit in fits])
                by_trial[number] = both[1 - half, places], both[half, places]
        return Siblings(scored, by_trial)

    def _jobs(self, trial: Trial) -> list[Job]:
        scored, _, training_sets = self._rows
        return [
            Job(
                ("sibling", trial.number, left_out),
                tasks.fit_rows,
                trial.policy,
                (trial.outcome.rounds, train, scored, ("sibling", left_out)),
                self._is_required,
                train.shape(),
                len(scored),
            )
            for left_out, train in enumerate(training_sets)
        ]

    def _threshold_places(self) -> np.ndarray:
        """Find the rows that set the threshold: the test rows, or else those of the folds."""
        data, folds = self._problem.data, self._problem.folds
        if threshold_from_test(data, self._problem.settings):
            return data.split.held_out
        held_out = np.hstack([split.held_out for split in folds.splits[: folds.n_shared]])
        times = data.splitter.times
        assert times is not None
        if data.train_splitter.times is None:
            return data.split.train
        return data.split.train[
            times[data.split.train] >= data.train_splitter.times[held_out].min()
        ]

    @cached_property
    def _rows(self) -> tuple[Rows, np.ndarray, list[Rows]]:
        """The rows to score, the half that each is in, and the training rows without each half."""
        data, seed = self._problem.data, self._problem.settings.seed
        learnt = np.arange(len(data.rows)) if self._problem.refits else data.split.train
        rows, places = data.rows.thinned(learnt, self._most_rows, 0)
        bits = mixed(places if rows.groups is None else rows.groups, seed, "siblings")
        if not (alert_rate := self._problem.settings.alert_rate):
            # Any other rule's share holds only for rows like those that chose its threshold.
            is_scored = np.isin(places, self._threshold_places())
            is_scored &= bits / 2**64 * is_scored.mean() < _SCORED_SHARES[1]
        else:
            share = np.clip(_FLAGGED_ROWS / (alert_rate * rows.table_rows), *_SCORED_SHARES)
            # The newest rows are most like those to come.
            order = bits if data.splitter.times is None else data.splitter.times[places]
            is_scored = order >= np.quantile(order, 1 - share, method="lower")
        half = (bits % np.uint64(2)).astype(int)
        scored, among = rows.thinned(np.flatnonzero(is_scored), MOST_SCORED_ROWS, seed)
        without = [rows.take(np.flatnonzero(~is_scored | (half != side))) for side in (0, 1)]
        return scored, half[among], without
