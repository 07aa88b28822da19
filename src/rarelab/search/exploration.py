"""Running trials, fold by fold, and ending each as complete, pruned, failed or stopped."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean, median

from optuna.trial import FrozenTrial

from rarelab.evaluation.candidates import QUICK_CLASSIFIER, SCORE_NAMES
from rarelab.evaluation.metrics import Metric, fold_scores
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import LEAST_SECONDS
from rarelab.scheduling.scheduler import OUT_OF_TIME, Failure, Job, Scheduler
from rarelab.scheduling.tasks import FoldResult
from rarelab.search.problem import Problem
from rarelab.search.proposals import Proposal, Proposer
from rarelab.search.pruning import PATIENCE
from rarelab.search.study import Study, pruning_metric
from rarelab.search.trial import History, Outcome, Trial, TrialState

CUT_SHORT = "its training was cut short by the time budget"
# By role: for a cheap trial, and for a costly one. The blend wants the portfolio's variety.
_PATIENCE = {"portfolio": (math.inf, 2.5), "other": (1.0, 0.0)}


@dataclass(eq=False)
class _Running:
    """`results` may arrive in any order; `scores` has those of the first folds, without a hole."""

    proposal: Proposal
    results: dict[int, FoldResult] = field(default_factory=dict)
    scores: list[float] = field(default_factory=list)
    submitted: int = 0

    @property
    def done(self) -> list[FoldResult]:
        return [self.results[index] for index in range(len(self.scores))]


class Exploration:
    def __init__(
        self,
        problem: Problem,
        history: History,
        study: Study,
        proposer: Proposer,
        scheduler: Scheduler,
        on_trial: Callable[[Trial, FrozenTrial], None],
    ) -> None:
        self._problem, self._history, self._study = problem, history, study
        self._proposer, self._scheduler, self._on_trial = proposer, scheduler, on_trial
        self._budget, self._count = scheduler.budget, problem.folds.n_shared
        own = problem.metric
        self._fold_metric = own if own.scorer else Metric(pruning_metric(own.name))
        self._running: list[_Running] = []
        self._is_exhausted = False
        self.candidate_seconds = 0.0

    def run(self) -> None:
        self._scheduler.run(self._next_job)

    def _next_job(self) -> Job | None:
        """A trial's next fold, once its last is judged; else a new trial; else any fold."""
        unfinished = [each for each in self._running if each.submitted < self._count]
        trial = next((each for each in unfinished if each.submitted == len(each.results)), None)
        if trial is None and not self._is_exhausted:
            policies = [each.proposal.policy for each in self._running]
            if proposal := self._proposer.propose(policies, self.candidate_seconds):
                self._running.append(trial := _Running(proposal))
            self._is_exhausted = proposal is None  # until another trial has ended
        if not (trial := trial or next(iter(unfinished), None)):
            return None
        index, trial.submitted = trial.submitted, trial.submitted + 1
        return Job(
            tasks.score_fold,
            (trial.proposal.policy, index, None, self._problem.settings.score_candidates),
            partial(self._on_fold, trial, index),
            partial(self._fold_seconds, trial, self._count - index),
            trial.proposal.role == "essential",
        )

    def _fold_seconds(self, trial: _Running, folds_to_go: int) -> float:
        """Short of time, an essential trial trains less on each fold, and others stop."""
        left, most = self._budget.left("explore"), self._budget.fold_seconds(self._count)
        if trial.proposal.role == "essential":
            return max(min(left / folds_to_go, most), LEAST_SECONDS / self._count)
        return left if trial.proposal.role == "fixed" else min(left, most)

    def _on_fold(self, trial: _Running, index: int, result: FoldResult | Failure) -> None:
        if trial not in self._running:  # it ended while this fold ran
            return
        role, handle = trial.proposal.role, trial.proposal.handle
        is_late = role != "essential" and self._budget.left("explore") <= 0
        if isinstance(result, FoldResult) and result.cut_short and is_late:
            result = Failure(OUT_OF_TIME)
        if isinstance(result, Failure):
            out_of_time: TrialState = "pruned" if trial.scores else "stopped"
            self._end(
                trial, out_of_time if result.reason == OUT_OF_TIME else "failed", result.reason
            )
            return
        trial.results[index] = result
        self.candidate_seconds += result.candidate_seconds
        while (step := len(trial.scores)) in trial.results:
            rows = self._problem.folds.held_out[step]
            trial.scores.append(self._fold_metric(rows, trial.results[step].probability))
            handle.report(fmean(trial.scores), step)
            if step + 1 == self._count:
                self._end(trial, "complete", CUT_SHORT * any(r.cut_short for r in trial.done))
                return
            if role in _PATIENCE and (reason := self._reason_to_prune(trial)):
                self._end(trial, "pruned", reason)
                return

    def _reason_to_prune(self, trial: _Running) -> str:
        done, handle = trial.done, trial.proposal.handle
        to_go = fmean(fold.facts["fit_seconds"] for fold in done) * (self._count - len(done))
        is_timed = not self._problem.repeatable
        if is_timed and to_go > self._budget.left("explore") * self._scheduler.slots:
            return f"its other folds would take {to_go:.0f} s, more than the time budget has left"
        is_costly = is_timed and to_go > self._budget.share("costly trial")
        handle.set_user_attr(PATIENCE, _PATIENCE[trial.proposal.role][is_costly])
        if not handle.should_prune():
            return ""
        lead = f"{self._study.lead(handle):+.3f} against the leader"
        return (
            f"{lead} after {len(done)} of {self._count} folds"
            + f", with {to_go:.0f} s to go" * is_costly
        )

    def _end(self, running: _Running, state: TrialState, reason: str) -> None:
        self._running.remove(running)
        self._is_exhausted = False
        done = [] if state == "failed" else running.done
        outcome = self._outcome(done, state, reason) if done else Outcome(state, reason)
        number = max((trial.number for trial in self._history.trials), default=-1) + 1
        trial = Trial(number, running.proposal.policy, outcome, time.time())
        self._history.trials.append(trial)
        self._history.held_out[number] = [fold.probability for fold in done]
        self._on_trial(trial, self._study.tell(running.proposal.handle, outcome))

    def _outcome(self, done: list[FoldResult], state: TrialState, reason: str) -> Outcome:
        folds, metric, first = self._problem.folds, self._problem.metric, done[0]
        repeats = [split.repeat for split in folds.splits[: len(done)]]
        scores = fold_scores(
            folds.held_out[: len(done)], [f.probability for f in done], repeats, metric
        )
        rounds = [fold.rounds for fold in done if fold.rounds]
        scorers = {"quick": QUICK_CLASSIFIER, "all": "the trial's own classifier"}
        return Outcome(
            state,
            reason,
            [own | fold.facts for own, fold in zip(scores, done, strict=True)],
            {name: Metric(name)(folds.held_out[0], first.probability) for name in SCORE_NAMES},
            first.subset,
            first.candidates,
            scorers.get(self._problem.settings.score_candidates, "") if first.candidates else "",
            round(median(rounds)) if rounds else None,
            sum(fold.facts["fit_seconds"] + fold.candidate_seconds for fold in done),
        )
