"""Which policy to try next: the baseline, the opening round, and then what Optuna proposes."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal, Protocol

import optuna

from rarelab.scheduling.budget import SHARES, TimeBudget
from rarelab.search import portfolio
from rarelab.search.costs import Costs
from rarelab.search.problem import Problem
from rarelab.search.study import Study
from rarelab.search.trial import History
from rarelab.training.policy import Policy

_FRESH_PROPOSALS = 20
_GIVE_UP_AFTER_FAILURES = 30


@dataclass(frozen=True)
class Proposal:
    """An `essential` trial is never pruned or stopped, and a `fixed` one is never pruned."""

    policy: Policy
    handle: optuna.Trial
    role: Literal["essential", "fixed", "portfolio", "other"]


class Proposer(Protocol):
    def propose(self, running: list[Policy], candidate_seconds: float) -> Proposal | None: ...


class FixedPolicies:
    """For `compare`, `register` and `retrain`. The first `essential` finish at any cost."""

    def __init__(self, policies: list[Policy], study: Study, essential: int) -> None:
        self._waiting, self._study, self._essential = deque(enumerate(policies)), study, essential

    def propose(self, running: list[Policy], candidate_seconds: float) -> Proposal | None:
        if not self._waiting:
            return None
        place, policy = self._waiting.popleft()
        handle = self._study.ask(policy)[0]
        return Proposal(policy, handle, "essential" if place < self._essential else "fixed")


class SearchProposer:
    def __init__(
        self, problem: Problem, history: History, study: Study, budget: TimeBudget, slots: int
    ) -> None:
        self._problem, self._history, self._study, self._budget = problem, history, study, budget
        self._costs, self._slots, space = Costs(problem), slots, problem.space
        self._varied = portfolio.varied_models(space)
        first, further = portfolio.first_turns(space), portfolio.further_turns(space)
        opening = [portfolio.baseline(space)]
        if problem.settings.n_trials == 1:
            opening = [policy for policy in opening if space.allows(policy)]
        self._turns, self._models = deque[Policy](), deque[Policy]()
        if problem.repeatable:
            mixed = chain(*zip_longest(self._varied, further))
            self._opening = deque([*opening, *first, *filter(None, mixed)])
        else:
            # Undersamplers are cheap, and their settings are what a search is to explore.
            turns = sorted([*first, *further], key=lambda p: "sample_size" not in p.sampler_params)
            resampled = [policy for policy in turns if policy.resamples]
            self._opening, self._turns = deque([*opening, *resampled[:1]]), deque(turns)
            self._models = deque(self._varied)

    def propose(self, running: list[Policy], candidate_seconds: float) -> Proposal | None:
        history, space = self._history, self._problem.space
        has_leader = any(space.allows(trial.policy) for trial in history.complete)
        if history.size + len(running) >= (self._problem.settings.n_trials or math.inf):
            return None
        if not has_leader and history.size >= _GIVE_UP_AFTER_FAILURES:
            return None
        if self._budget.left("explore") <= 0 and (has_leader or any(map(space.allows, running))):
            return None
        tried = running + [t.policy for t in history.trials if t.outcome.state != "stopped"]
        started = running + [trial.policy for trial in history.complete]

        def role(policy: Policy) -> Literal["essential", "portfolio", "other"] | None:
            if policy in tried:
                return None
            if self._is_essential(policy, started):
                return "essential"
            if not self._is_affordable(policy, candidate_seconds):
                return None
            return "portfolio" if policy in self._varied else "other"

        while queue := self._next_queue():
            if found := role(policy := queue.popleft()):
                return Proposal(policy, self._study.ask(policy)[0], found)
        for _ in range(_FRESH_PROPOSALS if self._any_is_affordable(has_leader) else 0):
            handle, policy = self._study.ask()
            if found := role(policy):
                return Proposal(policy, handle, found)
            self._study.decline(handle)
        return None

    def _next_queue(self) -> deque[Policy]:
        trials = self._history.trials
        in_turns = sum(t.outcome.seconds for t in trials[1:] if t.policy not in self._varied)
        is_due = in_turns < SHARES["sampler turns"] * sum(t.outcome.seconds for t in trials)
        queues = (self._turns, self._models) if is_due else (self._models, self._turns)
        return self._opening or queues[0] or queues[1]

    def _is_essential(self, policy: Policy, started: list[Policy]) -> bool:
        """There must be a model, and the verdict needs a trial with resampling and one without."""
        if self._problem.space.allows(policy) and not any(map(self._problem.space.allows, started)):
            return True
        side = (policy.sampler == "none", policy.resamples)
        return any(side) and all((p.sampler == "none", p.resamples) != side for p in started)

    def _is_affordable(self, policy: Policy, candidate_seconds: float) -> bool:
        budget, folds = self._budget, self._problem.folds
        if self._problem.repeatable:
            return True
        is_spent = candidate_seconds > budget.share("candidates") * self._slots
        if is_spent and folds.kinds.samplers[policy.sampler].candidates:
            return all(
                folds.kinds.samplers[name].candidates for name in self._problem.space.samplers
            )
        seconds = folds.n_shared * self._costs.expected_fold(policy, self._history.trials)
        return seconds < min(budget.left("explore"), budget.share("longest trial"))

    def _any_is_affordable(self, has_leader: bool) -> bool:
        """Proposals take time too, so none is asked for that is sure to be declined."""
        seconds = sorted(trial.outcome.seconds for trial in self._history.complete)
        return not has_leader or seconds[len(seconds) // 4] < self._budget.left("explore")
