"""The final fits: on the training rows to be tested, and on all rows to be registered.

Each is the same recipe as a fold's model, on more rows. An average of fold models would spread
its scores differently from any of them, and their threshold would not carry over to it.
"""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from rarelab.data.rows import Rows
from rarelab.errors import InputError
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Failure, Job, Scheduler
from rarelab.search.costs import Costs
from rarelab.search.problem import SMALL_CELLS, Problem
from rarelab.search.selection import Members
from rarelab.search.trial import Trial
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import FoldFit

_THRESHOLD_FOLDS = (10, 5)
_THRESHOLD_REPEAT = 1_000  # past any repeat of the search, so that these folds are new


@dataclass
class Refits:
    """By trial number. `threshold_scores` are held-out probabilities for `threshold_rows`."""

    tested: dict[int, FoldFit] = field(default_factory=dict)
    registered: dict[int, FoldFit] = field(default_factory=dict)
    rows: dict[int, int] = field(default_factory=dict)
    threshold_rows: HeldOut | None = None
    threshold_scores: dict[int, np.ndarray] = field(default_factory=dict)


def _loads(seconds: list[float], slots: int) -> list[float]:
    """Each worker's time, when the longest jobs go first."""
    loads = [0.0] * slots
    for job in sorted(seconds, reverse=True):
        loads[loads.index(min(loads))] += job
    return loads


class Refitter:
    def __init__(self, problem: Problem, scheduler: Scheduler) -> None:
        self._problem, self._scheduler, self._data = problem, scheduler, problem.data
        self._costs, self._budget = Costs(problem), scheduler.budget
        self._nothing = self._data.train.take(np.arange(0))

    def fit_seconds(self, leader: Trial, baseline: Trial | None, others: list[Trial]) -> float:
        """The time to keep for the final fits, were the search to end now."""
        costs, slots = self._costs, self._scheduler.slots
        own = [costs.tested(leader), costs.registered(leader)]
        own += [costs.tested(baseline)] if baseline and baseline is not leader else []
        work = sum(own) + sum(costs.tested(trial) + costs.registered(trial) for trial in others)
        seconds = max(*_loads(own, slots), min(work / slots, self._budget.share("final")))
        if costs.is_sampled and costs.registered(leader):
            whole = costs.refit(leader, len(self._data.rows))
            return max(seconds, min(whole, self._budget.share("final on a sampled table")))
        return seconds

    def threshold_seconds(self, leader: Trial, others: list[Trial]) -> float:
        rule = self._problem.settings
        is_promised = rule.min_recall or rule.min_precision or rule.alert_rate
        share = self._budget.share("promised threshold" if is_promised else "threshold")
        wanted = (
            self._threshold_cost(*plan)
            for plan in self._threshold_plans([leader], [leader, *others])
        )
        return next((seconds for seconds in wanted if seconds <= share), 0.0)

    def fit(self, members: dict[str, Members], extra: Callable[[FoldFit], list[Job]]) -> Refits:
        """`extra` gives the jobs that can start once the winner has a model."""
        refits, jobs, data = Refits(), deque[Job](), self._data
        winner, failures = members["winner"][0][0], list[str]()
        by_role = {role: [trial for trial, _ in each] for role, each in members.items()}
        shipped = {t.number: t for t in by_role["winner"] + by_role.get("blend", [])}
        everyone = shipped | {trial.number: trial for trial in by_role.get("baseline", [])}

        def keep(fits: dict[int, FoldFit], trial: Trial, result: FoldFit | Failure) -> None:
            if isinstance(result, Failure):
                failures.append(f"{trial.policy.name}: {result.reason}")
                return
            is_first = trial is winner and not (refits.tested | refits.registered).get(
                winner.number
            )
            fits[trial.number] = result
            jobs.extend(extra(result) if is_first else [])

        base, _ = data.rows.thinned(np.arange(len(data.rows)), self._costs.base_rows, 0)
        # The winner and the baseline are always reported, so they go first; then the longest.
        essential = [winner, *(t for t in by_role.get("baseline", []) if t is not winner)]
        for trial in sorted(
            everyone.values(), key=lambda t: (t not in essential, -self._costs.tested(t))
        ):
            if trial.number in shipped and self._costs.registered(trial):
                is_grown = trial is winner and self._costs.is_sampled
                rows = self._most_rows(trial, essential) if is_grown else base
                refits.rows[trial.number] = len(rows)
                done = partial(keep, refits.registered, trial)
                jobs.append(self._job(trial, rows, self._nothing, len(rows), done, trial is winner))
            if data.test is not None:
                done = partial(keep, refits.tested, trial)
                jobs.append(
                    self._job(trial, data.train, data.test, "train", done, trial in essential)
                )
        self._scheduler.run_queue(jobs)
        if not self._costs.registered(winner):
            refits.registered = refits.tested
            refits.rows = dict.fromkeys(refits.tested, len(data.train))
        if winner.number not in refits.registered or (
            data.test and winner.number not in refits.tested
        ):
            raise InputError(
                f"The winner could not be fitted on all rows ({'; '.join(failures)}). "
                "Choose other --samplers or --classifiers, or use fewer --n-jobs."
            )
        self._threshold_folds(
            refits, winner, [t for t in shipped.values() if t.number in refits.registered]
        )
        return refits

    def _most_rows(self, trial: Trial, tested: list[Trial]) -> Rows:
        """As many as one worker has time for, beside the fits that are to be tested."""
        whole, left = self._data.rows, self._budget.left("final")
        slots, others = self._scheduler.slots, [self._costs.tested(each) for each in tested]
        if sum(others) > left * (slots - 1):
            left -= min(_loads(others, slots))
        count = self._costs.rows_within(trial, 0.7 * left, self._costs.base_rows, len(whole))
        return whole.thinned(np.arange(len(whole)), count, 0)[0]

    def _job(
        self,
        trial: Trial,
        train: Rows,
        scored: Rows,
        key: Hashable,
        on_done: Callable[[Any], None],
        essential: bool = False,
    ) -> Job:
        """A fit that is cut short would not keep its threshold, so each may run a little late."""
        expected = self._costs.refit(trial, len(train))

        def seconds() -> float:
            left = self._budget.left("final") + self._budget.share("late")
            return max(left, 2 * expected) if essential else left if left > expected / 2 else 0

        def on_result(result: Any) -> None:
            is_cut = isinstance(result, FoldFit) and (result.rounds or 0) < 0.7 * (rounds or 0)
            on_done(Failure("it ran out of time") if is_cut and not essential else result)

        rounds = self._costs.rounds(trial, len(train))
        args = (trial.policy, rounds, train, scored, ("refit", key))
        return Job(tasks.fit_rows, args, on_result, seconds, essential)

    def _threshold_plans(self, *teams: list[Trial]) -> list[tuple[list[Trial], int]]:
        """Whom to cross-validate on all rows, and on how many folds, the best plan first.

        In time order every fold must look forward, so the search's own folds serve.
        """
        if (
            not self._problem.refits
            or self._costs.is_sampled
            or self._data.splitter.times is not None
        ):
            return []
        counts = list(_THRESHOLD_FOLDS)
        if not self._budget.is_limited:
            cells = self._data.rows.values.size
            counts = counts[0 if cells < SMALL_CELLS else 1 if cells < 10 * SMALL_CELLS else 2 :]
        return [(team, count) for team in reversed(teams) for count in counts]

    def _threshold_cost(self, trials: list[Trial], count: int) -> float:
        rows = round(len(self._data.rows) * (1 - 1 / count))
        return count * sum(self._costs.refit(t, rows) for t in trials) / self._scheduler.slots

    def _threshold_folds(self, refits: Refits, winner: Trial, shipped: list[Trial]) -> None:
        """The search's fold models saw 60% of the rows, and score unlike a model of them all."""
        left = self._budget.left("final") + self._budget.share("late")
        for trials, count in self._threshold_plans([winner], shipped):
            if self._threshold_cost(trials, count) > left:
                continue
            try:
                repeat = range(_THRESHOLD_REPEAT, _THRESHOLD_REPEAT + 1)
                splits = self._data.splitter.folds(count, repeat, self._problem.settings.seed)
            except InputError:  # too few positives for so many folds
                continue
            rows, results = self._data.rows, dict[tuple[int, int], Any]()
            jobs = (
                self._job(
                    trial,
                    rows.take(split.train),
                    rows.take(split.held_out),
                    ("threshold", index),
                    partial(results.__setitem__, (trial.number, index)),
                )
                for trial in trials
                for index, split in enumerate(splits)
            )
            self._scheduler.run(partial(next, jobs, None))
            refits.threshold_rows = HeldOut.of(rows, [split.held_out for split in splits])
            for trial in trials:
                fits = [results[trial.number, index] for index in range(count)]
                if all(isinstance(fit, FoldFit) for fit in fits):
                    refits.threshold_scores[trial.number] = np.hstack([f.probability for f in fits])
            return
