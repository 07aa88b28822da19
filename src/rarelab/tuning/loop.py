"""The search loop: keep every worker busy until the trials or the time run out."""

import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from statistics import fmean, median, pstdev

import numpy as np

from rarelab.model.folds import FoldSet
from rarelab.model.policy import Policy, Trial, ranked
from rarelab.settings import SearchSettings
from rarelab.tuning.clock import Clock
from rarelab.tuning.finalists import Finalists
from rarelab.tuning.first_round import first_round, varied_models
from rarelab.tuning.proposals import Proposer
from rarelab.tuning.scoring import Bar, Scored, Task, collect, score_policy
from rarelab.tuning.space import SearchSpace
from rarelab.tuning.workers.base import Workers

# However small the budget, the first trials get this long, so that there is a model.
_LEAST_SECONDS = 3.0
_GRACE_SECONDS = 1.0
_FIRST_MODEL_GRACE_SECONDS = 8.0
_COSTLY_SHARE = 0.12
_FRESH_PROPOSALS = 20
_GIVE_UP_AFTER_FAILURES = 30


@dataclass(frozen=True)
class _Running:
    task: Task
    started: float
    deadline: float


class SearchLoop:
    """With `n_trials`, no choice depends on how long anything took, so a seed repeats."""

    def __init__(
        self,
        folds: FoldSet,
        space: SearchSpace,
        settings: SearchSettings,
        finalists: Finalists,
        workers: Workers,
        clock: Clock,
        reserve: Callable[[], float],
    ) -> None:
        self._folds, self._space, self._settings = folds, space, settings
        self._finalists, self._workers, self._clock = finalists, workers, clock
        self._reserve, self._repeatable = reserve, settings.n_trials is not None
        self._trials = finalists.trials
        seed = (settings.seed + len(self._trials)) % 2**31  # a resumed study must not repeat itself
        self._proposer, self._rng = (
            Proposer(space, settings.metric, seed),
            np.random.default_rng(seed),
        )
        for trial in self._trials:
            self._proposer.learn(trial)
        self._running: dict[Future[Scored], _Running] = {}
        opening = first_round(space, samplers_first=self._repeatable)
        self._varied = varied_models(space)
        if settings.n_trials == 1:
            opening = [policy for policy in opening if space.allows(policy)]
        self._opening = deque(policy for policy in opening if not self._tried(policy))
        self._earliest_end = time.monotonic() + (0 if finalists.leader else _LEAST_SECONDS)
        self._window = max(self._seconds_left(), _LEAST_SECONDS)

    def run(self, on_trial: Callable[[Trial], None], on_tick: Callable[[], None]) -> None:
        try:
            while self._fill() or self._running:
                wait(self._awaited(), timeout=0.25, return_when=FIRST_COMPLETED)
                for future in self._awaited():
                    if future.done() or self._is_late(self._running[future]):
                        on_trial(self._collect(future))
                on_tick()
        except KeyboardInterrupt:
            for future in [future for future in self._running if future.done()]:
                on_trial(self._collect(future))
            raise

    def _awaited(self) -> list[Future[Scored]]:
        """Taken in the order of their start, trials give the same result however they race."""
        in_order = self._repeatable and not self._settings.scheduler
        return list(self._running)[: 1 if in_order else None]

    def _is_late(self, running: _Running) -> bool:
        is_only_hope = running.task.must_finish and not self._finalists.leader
        grace = _FIRST_MODEL_GRACE_SECONDS if is_only_hope else _GRACE_SECONDS
        return time.monotonic() > running.deadline + grace

    def _seconds_left(self) -> float:
        now = time.monotonic()
        unfinished = sum(now - r.started for r in self._running.values() if r.task.must_finish)
        ending = self._finalists.seconds_needed(self._clock.budget, self._workers.slots, unfinished)
        left = self._clock.left - self._reserve() - ending
        return max(left, self._earliest_end - now)

    def _fill(self) -> bool:
        """Start a trial on each idle worker; say whether any was started."""
        started = False
        while len(self._running) < self._workers.slots and self._wants_more():
            if not (task := self._next_task()):
                break
            now = time.monotonic()
            future = self._workers.submit(score_policy, task)
            self._running[future], started = _Running(task, now, now + task.seconds), True
        return started

    def _wants_more(self) -> bool:
        finished = [trial.outcome for trial in self._trials if trial.outcome.state != "stopped"]
        if len(finished) + len(self._running) >= (self._settings.n_trials or math.inf):
            return False
        if not self._finalists.leader:
            return len(finished) < _GIVE_UP_AFTER_FAILURES and self._seconds_left() > 0
        return self._seconds_left() > min(median(o.seconds for o in finished), self._window / 10)

    def _next_task(self) -> Task | None:
        if not (policy := self._opening.popleft() if self._opening else self._proposal()):
            return None
        started = [t.policy for t in self._trials if t.outcome.state == "complete"]
        started += [running.task.policy for running in self._running.values()]
        # The verdict needs one whole trial without resampling, and one with it.
        is_first = not any(
            (other.sampler == "none", other.resamples)
            == (policy.sampler == "none", policy.resamples)
            for other in started
        )
        must_finish = not self._finalists.leader or (is_first and policy.sampler != "class_weight")
        return Task(
            policy,
            self._folds.shared,
            self._seconds_left(),
            must_finish,
            None if must_finish else self._bar(lenient=policy in self._varied),
            score_candidates=self._settings.score_candidates == "all",
        )

    def _bar(self, lenient: bool) -> Bar:
        """The varied models are not pruned for their scores alone: the blend wants them."""
        leader = self._finalists.leader
        assert leader
        # F1 on one fold hangs on a threshold that the other folds have yet to give.
        metric = "pr_auc" if self._settings.metric == "f1" else self._settings.metric
        tolerance = max(0.4 * pstdev(leader.outcome.per_fold(metric)), 0.002)
        return Bar(
            leader.outcome.folds,
            metric,
            tolerance,
            1 if self._space.shape.rows > 20_000 else 2,
            math.inf if self._repeatable else _COSTLY_SHARE * self._window,
            lenient,
        )

    def _proposal(self) -> Policy | None:
        proposals = (self._proposer.propose(self._cheap_sampler()) for _ in range(_FRESH_PROPOSALS))
        return next((policy for policy in proposals if not self._tried(policy)), None)

    def _cheap_sampler(self) -> str | None:
        """Where some samplers cost much of the budget a trial, mostly steer to the others."""
        if self._repeatable or self._rng.random() < 0.1:
            return None
        costs: dict[str, list[float]] = {}
        for trial in ranked(self._trials, self._settings.metric):
            if self._space.allows(trial.policy):
                whole = trial.outcome.seconds * len(self._folds.shared) / len(trial.outcome.folds)
                costs.setdefault(trial.policy.sampler, []).append(whole)
        cheap = [
            name for name, seconds in costs.items() if fmean(seconds) < _COSTLY_SHARE * self._window
        ]
        if len(cheap) in (0, len(costs)):
            return None
        by_rank = 0.5 ** np.arange(len(cheap))
        return cheap[self._rng.choice(len(cheap), p=by_rank / by_rank.sum())]

    def _tried(self, policy: Policy) -> bool:
        return any(running.task.policy == policy for running in self._running.values()) or any(
            trial.policy == policy and trial.outcome.state != "stopped" for trial in self._trials
        )

    def _collect(self, future: Future[Scored]) -> Trial:
        running = self._running.pop(future)
        scored = collect(self._workers, future, time.monotonic() - running.started)
        number = max((trial.number for trial in self._trials), default=-1) + 1
        trial = Trial(number, running.task.policy, scored.outcome, time.time())
        self._finalists.add(trial, scored.fits)
        self._proposer.learn(trial)
        return trial
