"""More folds for the chosen policies, whose held-out scores set the calibration and threshold.

The search's own folds are second best. Their models saw 60% of the rows, and so score unlike a
model of all rows; and they stopped early on the very rows that they scored.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rarelab.errors import InputError
from rarelab.evaluation.calibrator import ThresholdRows, threshold_from_test
from rarelab.plan.folds import SMALL_CELLS
from rarelab.plan.splitting.splitter import Split
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job, Scheduler
from rarelab.search.finished import REGISTERED_ROLES, Members
from rarelab.search.problem import Problem
from rarelab.stored.trial import Trial
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import FoldFit

_NEW_REPEAT = range(1_000, 1_001)  # past any repeat of the search, so that these folds are new


class ThresholdFolds:
    def __init__(self, problem: Problem, scheduler: Scheduler) -> None:
        self._scheduler, data, settings = scheduler, problem.data, problem.settings
        self._options = _folds_of_all_rows(problem, scheduler.budget.is_limited)
        self.of_all_rows = bool(self._options)
        self._rows = data.rows if self.of_all_rows else data.train
        is_promise = settings.promised_confidence and not threshold_from_test(data, settings)
        if not self._options and is_promise:
            # A promise must not rest on early stopping, so the shared folds run with fixed rounds.
            self._options = [problem.folds.splits[: problem.folds.n_shared]]
        self._roles = ("winner",) if problem.parts else REGISTERED_ROLES
        self._is_promise = bool(is_promise)
        self._is_strict = "strict threshold" in problem.traits
        # With many positives, one number of rounds cannot fit them well enough to matter.
        self._is_required = self._is_promise and "few positives" in problem.traits

    def jobs(self, members: dict[str, Members]) -> list[list[Job]]:
        """List a batch for each model that there is time for, on the most folds that suit all."""
        kept: list[list[Job]] = []
        for splits in self._options:
            batches, known = [], set[int]()
            for role in self._roles:
                trials = [trial for trial, _ in members.get(role, []) if trial.number not in known]
                batches.append([job for trial in trials for job in self._jobs(trial, splits)])
                known |= {trial.number for trial in trials}
            if len(kept := self._scheduler.affordable(batches, "threshold")) == len(batches):
                break
        if self._is_strict:  # a delay in the final fit must not cost it its folds
            return [[replace(job, required=True) for job in batch] for batch in kept]
        return kept

    def needed_by(self, trial: Trial) -> list[Job]:
        """List the fewest fits with which a model with this trial can promise its minimum."""
        return self._jobs(trial, self._options[-1]) if self._is_promise else []

    def scores(self, results: dict[Any, Any]) -> tuple[ThresholdRows | None, dict[int, np.ndarray]]:
        """Return the held-out rows, and the probabilities of each trial whose folds all ended."""
        if not (labels := [label for label in results if label[0] == "threshold"]):
            return None, {}
        count = 1 + max(fold for *_, fold in labels)
        splits = next(splits for splits in self._options if len(splits) == count)
        probabilities = {}
        for number in {number for _, number, _ in labels}:
            fits = [results["threshold", number, fold] for fold in range(count)]
            if all(isinstance(fit, FoldFit) and not fit.cut_short for fit in fits):
                probabilities[number] = np.concatenate([fit.probability for fit in fits])
        held_out = HeldOut.of(self._rows, [split.held_out for split in splits])
        return ThresholdRows(held_out, self.of_all_rows), probabilities

    def _jobs(self, trial: Trial, splits: list[Split]) -> list[Job]:
        jobs, shape = [], self._rows.shape(splits[-1].train)
        required = self._is_required and splits is self._options[-1]
        for fold, split in enumerate(splits):
            label = ("threshold", trial.number, fold)
            args = (trial.outcome.rounds, self._rows, split, ("threshold", fold))
            jobs.append(Job(label, tasks.fit_split, trial.policy, args, required, shape))
        return jobs


def _folds_of_all_rows(problem: Problem, is_timed: bool) -> list[list[Split]]:
    """List the ways to cross-validate on all rows, best first. In time order there is none."""
    data = problem.data
    if not problem.refits or problem.is_sampled or data.splitter.times is not None:
        return []
    counts = [5] if problem.parts else [10, 5]  # a stack has many more members than a blend
    if not is_timed and not problem.is_small:
        counts = [5] if data.rows.values.size < 10 * SMALL_CELLS else []
    options = []
    for count in counts:
        with suppress(InputError):  # too few positives or groups for so many folds
            options.append(data.splitter.folds(count, _NEW_REPEAT, problem.settings.seed))
    return options
