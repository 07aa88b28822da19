"""Stage 4: fit the chosen policies, on the training rows for the test and on all rows to register.

Each is the same recipe as a fold's model, on more rows. An average of fold models would spread
its scores differently from any of them, and their threshold would not carry over to it.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.dimensions import Shape
from rarelab.errors import InputError, Notice
from rarelab.evaluation.final_model import FinalModel, ModelBuilder
from rarelab.evaluation.members import MemberFits
from rarelab.evaluation.promises import fit_failed
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import OUT_OF_TIME, Job, Scheduler
from rarelab.scheduling.tasks import Failure
from rarelab.search.finished import FinishedTrials, Members, alone, single_of, without_repeats
from rarelab.search.problem import Problem
from rarelab.search.sibling_fits import SiblingFits
from rarelab.search.threshold_folds import ThresholdFolds
from rarelab.stored.trial import CUT_SHORT, Trial
from rarelab.training.fit import FoldFit

# A fit on many more rows than any trial had is planned with this much room for error.
_ROOM_FOR_ERROR = 1.4


@dataclass(frozen=True)
class Refits:
    """Each is by trial number. `failures` has the reason why a trial lacks a fit."""

    tested: dict[int, FoldFit]
    registered: dict[int, FoldFit]
    failures: dict[int, str]
    notices: list[Notice] = field(default_factory=list)

    def fitted(self, chosen: dict[str, Members]) -> dict[str, Members]:
        """Leave out the trials whose fits failed, and any role that then has none."""
        by_role = {}
        for role, members in chosen.items():
            usable = self.tested if role == "baseline" else self.registered.keys() - self.failures
            kept = [(trial, weight) for trial, weight in members if trial.number in usable]
            if not kept and role in ("winner", "blend"):
                kept = alone(single_of(chosen))
            if total := sum(weight for _, weight in kept):
                by_role[role] = [(trial, weight / total) for trial, weight in kept]
        return by_role

    def models(
        self,
        chosen: dict[str, Members],
        finished: FinishedTrials,
        rescored: dict[int, np.ndarray],
        builder: ModelBuilder,
    ) -> dict[str, FinalModel]:
        """Make each role's model. Roles with the same members share one.

        The winner's and the blend's notices say which fits have failed.
        """
        models, built, fitted = {}, dict[tuple, FinalModel](), self.fitted(chosen)
        siblings = builder.siblings.by_trial if builder.siblings else {}
        for role, members in fitted.items():
            if (key := tuple(members)) not in built:
                fits = [self._member(t, w, finished, rescored, siblings) for t, w in members]
                built[key] = builder.build(fits, role)
            models[role] = built[key]
        notices = self.notices + [
            fit_failed(role, trial.policy.title, self.failures[trial.number])
            for role in ("blend" if "blend" in chosen else "winner", "resampled", "baseline")
            for trial, _ in chosen.get(role, [])
            if trial.number in self.failures and trial not in dict(fitted.get(role, []))
        ]
        for role in models.keys() & {"winner", "blend"}:
            models[role].notices.extend(n for n in notices if n not in models[role].notices)
        return models

    def _member(
        self,
        trial: Trial,
        weight: float,
        finished: FinishedTrials,
        rescored: dict[int, np.ndarray],
        siblings: dict[int, tuple[np.ndarray, np.ndarray]],
    ) -> MemberFits:
        number, outcome, tested = trial.number, trial.outcome, self.tested.get(trial.number)
        fit = self.registered.get(number) or self.tested[number]
        is_cut = outcome.reason == CUT_SHORT or fit.cut_short or bool(tested and tested.cut_short)
        scores = finished.held_out[number], rescored.get(number)
        return MemberFits(trial.policy, weight, fit, tested, *scores, is_cut, siblings.get(number))


class FinalFit:
    def __init__(self, problem: Problem, scheduler: Scheduler) -> None:
        self._problem, self._scheduler, self._data = problem, scheduler, problem.data
        self.threshold_folds = ThresholdFolds(problem, scheduler)
        # What a model to be registered learns from: the table, or as much of it as trials saw.
        data = problem.data
        self._usual_rows = self._thinned(len(data.rows) * len(data.train) // len(data.split.train))
        most_rows = len(self._usual_rows if problem.refits else data.train)
        self.sibling_fits = SiblingFits(problem, scheduler, most_rows)

    def reserve(self, members: dict[str, Members]) -> None:
        """Keep time to fit these members, and to set their thresholds."""
        required = self._required_jobs(members)
        if self._problem.is_sampled and self._problem.refits:
            required[0] = replace(required[0], shape=self._largest_shape(required))
        batches = self._scheduler.affordable([required, *self._blend_jobs(members)], "final fit")
        self._scheduler.reserve("final fit", batches)
        self._scheduler.reserve("threshold", self.threshold_jobs(members))

    def threshold_jobs(self, members: dict[str, Members]) -> list[list[Job]]:
        """List the fits that serve only to set these members' thresholds."""
        folds = self.threshold_folds.jobs(members)
        with_folds = {job.label[1] for batch in folds for job in batch}
        with_folds = with_folds if self.threshold_folds.of_all_rows else set()
        return [*folds, *self.sibling_fits.jobs(members, with_folds)]

    def reserve_test(self, finalists: list[Trial]) -> None:
        """Keep time for any of these to score a long table's test rows. A stack needs them all."""
        if long_test := self._data.long_test:
            policies = [trial.policy for trial in finalists]
            models = [policies] if self._problem.parts else [[policy] for policy in policies]
            self._scheduler.reserve_test(models, long_test.rows)

    def within(self, trials: list[Trial], part: float) -> list[Trial]:
        """Keep the trials whose final fits take no more than a `part` of that stage's share."""
        batches = {trial: self._jobs(trial) for trial in trials}
        kept = self._scheduler.affordable([*batches.values()], "final fit", part)
        labels = {batch[0].label for batch in kept}
        return [trial for trial in trials if batches[trial][0].label in labels]

    def affordable_members(self, members: dict[str, Members]) -> list[Trial]:
        """List the blend's members that there is time to fit, and to set a threshold for."""
        batches = [self._required_jobs(members), *self._blend_jobs(members)]
        kept = self._scheduler.affordable(batches, "final fit")
        policies = [job.policy for batch in kept for job in batch]
        trials = [trial for trial, _ in members["blend"] if trial.policy in policies]
        single, needs = single_of(members), (self.threshold_folds, self.sibling_fits)
        for_threshold = {
            trial: [
                replace(job, required=trial is single)
                for need in needs
                for job in need.needed_by(trial)
            ]
            for trial in without_repeats([single, *trials])
        }
        kept = self._scheduler.affordable([*for_threshold.values()], "threshold")
        return [trial for trial in trials if for_threshold[trial] in kept]

    def run(self, members: dict[str, Members]) -> Refits:
        single, required = single_of(members), self._required_jobs(members)
        if self._problem.is_sampled and self._problem.refits:
            rows = self._thinned(self._largest_shape(required).rows)
            required[0] = self._job("registered", single, rows, required=True)
        self._scheduler.begin("final fit")
        jobs = [*required, *(job for batch in self._blend_jobs(members) for job in batch)]
        results = self._scheduler.run([jobs])

        fits: dict[str, dict[int, FoldFit]] = {"tested": {}, "registered": {}}
        failures = {}
        for job in jobs:
            (purpose, number), result = job.label, results[job.label]
            if isinstance(result, Failure):
                failures[number] = result.reason
            elif result.cut_short and not job.required:  # it would not keep its calibration
                failures[number] = OUT_OF_TIME
            else:
                fits[purpose][number] = result
        for trial, _ in [*alone(single), *members.get("required", [])]:
            if trial.number in failures:
                raise InputError(
                    f"The best policy, {trial.policy.name}, could not be fitted on all rows "
                    f"({failures[trial.number]}). Use fewer rows, or fewer --n-jobs. Or choose "
                    "other --samplers or --classifiers."
                )
        return Refits(fits["tested"], fits["registered"] or fits["tested"], failures)

    def _required_jobs(self, members: dict[str, Members]) -> list[Job]:
        """List the fits that the result cannot do without. The single trial's come first."""
        jobs = self._jobs(single_of(members), required=True)
        for trial, _ in members.get("required", []):
            jobs += self._jobs(trial, required=True)
        if self._data.test is not None:  # without a test, nothing is reported or registered
            for trial, _ in members.get("baseline", []):
                jobs.append(self._job("tested", trial, self._data.train, required=True))
            for trial, _ in members.get("resampled", []):
                jobs += self._jobs(trial, required=True)
        return list({job.label: job for job in jobs}.values())

    def _blend_jobs(self, members: dict[str, Members]) -> list[list[Job]]:
        """List a batch for each member of the blend, without the fits that are required anyway."""
        known = {job.label for job in self._required_jobs(members)}
        trials = without_repeats([trial for trial, _ in members.get("blend", [])])
        return [[job for job in self._jobs(trial) if job.label not in known] for trial in trials]

    def _jobs(self, trial: Trial, required: bool = False) -> list[Job]:
        jobs = []
        if self._problem.refits or self._data.test is None:
            jobs.append(self._job("registered", trial, self._usual_rows, required))
        if self._data.test is not None:
            jobs.append(self._job("tested", trial, self._data.train, required))
        return jobs

    def _job(self, purpose: str, trial: Trial, train: Rows, required: bool) -> Job:
        scored = self._data.test if purpose == "tested" else None
        args = (trial.outcome.rounds, train, scored, (purpose, len(train)))
        label, scored_rows = (purpose, trial.number), len(scored or [])
        return Job(label, tasks.fit_rows, trial.policy, args, required, train.shape(), scored_rows)

    def _largest_shape(self, required: list[Job]) -> Shape:
        """Find how much of a long table the single trial has time for, beside the other fits."""
        whole, count = self._data.rows.shape(), len(self._data.rows)
        while count > len(self._usual_rows):
            shape = whole.thinned(count)
            padded = Shape(shape.minority, round(shape.majority * _ROOM_FOR_ERROR), shape.width)
            batch = [replace(required[0], shape=padded, required=False), *required[1:]]
            if self._scheduler.affordable([batch], "final fit"):
                return shape
            count = int(0.9 * count)
        return self._usual_rows.shape()

    def _thinned(self, count: int) -> Rows:
        return self._data.rows.thinned(np.arange(len(self._data.rows)), count, 0)[0]
