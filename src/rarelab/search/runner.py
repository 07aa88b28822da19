"""Running trials fold by fold, and ending each as complete, pruned, failed or stopped."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from statistics import median

from rarelab.columns.classes import ALL_CLASSES
from rarelab.evaluation.candidates import OWN_CLASSIFIER, QUICK_CLASSIFIER, SCORE_NAMES
from rarelab.evaluation.metrics import Metric, fold_scores
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import Stage
from rarelab.scheduling.scheduler import OUT_OF_TIME, Job, Scheduler
from rarelab.scheduling.tasks import Failure, FoldResult
from rarelab.search.choices import is_hopeless, trails_the_others
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.stored.trial import CUT_SHORT, Outcome, Proposer, Trial, TrialState
from rarelab.training.policy import Policy

_GIVE_UP_AFTER_FAILURES = 30
_UNSCORED = ("stopped", "superseded")

# A stage of one search. It yields after each policy that it offers, so that others can take turns.
Turns = Iterator[None]


@dataclass(eq=False)
class _Running:
    """`results` are by fold, and may arrive in any order. It `repeats` any superseded trial."""

    policy: Policy
    proposed_by: Proposer
    required: bool
    repeats: Trial | None = None
    folds_started: int = 0
    results: dict[int, FoldResult] = field(default_factory=dict)

    @property
    def done(self) -> list[FoldResult]:
        """The results up to the first fold that has yet to arrive."""
        count = next(index for index in range(len(self.results) + 1) if index not in self.results)
        return [self.results[index] for index in range(count)]


class TrialRunner:
    """A stage calls `begin`, then `offer` or `submit` for each policy, and then `finish`.

    Each of a problem's parts has a runner of its own. Those share the workers, and while one waits
    for a result, it takes in the others' too.
    """

    def __init__(
        self,
        problem: Problem,
        finished: FinishedTrials,
        scheduler: Scheduler,
        on_trial: Callable[[Trial], None],
        whole: "TrialRunner | None" = None,
    ) -> None:
        self.finished, self.scheduler = finished, scheduler
        self.problem, self._on_trial, self._folds = problem, on_trial, problem.folds.n_shared
        self._running: list[_Running] = []
        self._whole = whole or self
        self.parts = [
            TrialRunner(part, replace(finished, trials=[]), scheduler, on_trial, self)
            for part in problem.parts
        ]

    @property
    def _team(self) -> list["TrialRunner"]:
        return self._whole.parts or [self]

    def gather(self) -> None:
        """Bring the whole problem's list of trials up to date with those of its parts."""
        trials = [trial for runner in self._team for trial in runner.finished.trials]
        self._whole.finished.trials[:] = sorted(trials, key=lambda trial: trial.number)

    @property
    def seconds_on_models(self) -> float:
        """The work that its trials of models have taken, or will have when they end."""
        ended = [t.outcome.seconds for t in self.finished.trials if t.stage == "models"]
        return sum(ended) + sum(self.scheduler.trial_seconds(t.policy) for t in self._running)

    def begin(self, stage: Stage, most_trials: float = math.inf) -> None:
        """Start a stage, which may go on until the whole search has `most_trials`."""
        self._most_trials = min(most_trials, self.problem.settings.n_trials or math.inf)
        self.scheduler.begin(stage)

    @property
    def is_open(self) -> bool:
        """Whether the stage may have another trial."""
        if self.finished.size >= _GIVE_UP_AFTER_FAILURES and not self.finished.complete:
            return False
        return self.finished.size + len(self._running) < self._most_trials

    def accepts(self, policy: Policy, among: int = 1) -> bool:
        """Tell whether a policy is new, and has room and time `among` so many trials."""
        tried = [t.policy for t in self.finished.trials if t.outcome.state not in _UNSCORED]
        if not self.is_open or policy in tried + [running.policy for running in self._running]:
            return False
        return self._is_required(policy) or self.has_time_for(policy, among)

    def has_time_for(self, policy: Policy, among: int = 1) -> bool:
        """The classes take turns, and each leaves as much time to those that follow it."""
        among *= sum(r.has_samplers for r in self._team[self._team.index(self) :])
        started = [t.policy for t in self.finished.trials] + [t.policy for t in self._running]
        in_full = [other.sampler for other in started if not other.is_quick]
        for_verdict = not (self.problem.is_needed or policy.is_quick) and len(in_full) < 2
        if (
            for_verdict
            and self.scheduler.stage != "models"
            and "none" not in [*in_full, policy.sampler]
        ):
            return False  # there was no time for its baseline
        among *= 2 if for_verdict and not in_full else 1  # a baseline alone would tell nothing
        return self.scheduler.can_start_trial(
            policy, max(among, 1), self.problem.share, for_verdict
        )

    @property
    def has_samplers(self) -> bool:
        return self.problem.space.of_class != ALL_CLASSES

    def offer(self, policy: Policy, proposed_by: Proposer) -> None:
        if self.accepts(policy):
            self.submit(policy, proposed_by, self._is_required(policy))

    def submit(self, policy: Policy, proposed_by: Proposer, required: bool = False) -> None:
        """Start a trial, and return when a worker is free for the next one."""
        self._start(_Running(policy, proposed_by, required))

    def repeat(self, superseded: Trial, required: bool) -> None:
        """Score a trial's policy on these folds. It keeps its number, and is not stored again."""
        self._start(_Running(superseded.policy, "portfolio", required, superseded))

    def _start(self, trial: _Running) -> None:
        self._running.append(trial)
        while True:
            # One fold at a time, so that none is wasted on a trial that is about to be pruned.
            for runner in self._team:
                runner._start_folds(lambda trial: trial.folds_started == len(trial.results))
            if self.scheduler.has_free_worker:
                return
            self._take_next_result()

    def finish(self) -> None:
        """Wait for the trials that are running. Their folds may now run side by side."""
        while self._running or not (self.scheduler.is_idle or any(r._running for r in self._team)):
            for runner in [self, *self._team]:
                runner._start_folds(lambda trial: True)
            self._take_next_result()

    def _take_next_result(self) -> None:
        job, result = self.scheduler.next_result()
        runner, trial, index = job.label
        runner._take_result(trial, index, result)

    def run_all(self, policies: list[Policy]) -> None:
        """Score given policies, of which none is passed over or pruned before the deadline."""
        self.scheduler.begin("comparison")
        for policy in policies:
            part = self.problem.part_for(policy)
            next(r for r in self._team if r.problem is part).submit(policy, "portfolio")
        for runner in self._team:
            runner.finish()

    def _is_required(self, policy: Policy) -> bool:
        """There must be a model, and the verdict needs a trial with resampling and one without."""
        if policy.is_quick or not self.problem.is_needed:
            return False
        allows = self.problem.space.allows
        started = [trial.policy for trial in self._running if not trial.policy.is_quick]
        started += [trial.policy for trial in self.finished.eligible]
        if policy.sampler == "none":
            return all(other.sampler != "none" for other in started)
        if sum(not t.policy.is_quick for t in self.finished.trials) >= _GIVE_UP_AFTER_FAILURES:
            return False
        is_first_to_resample = policy.resamples and not any(other.resamples for other in started)
        return is_first_to_resample or not any(map(allows, started))

    def _is_quick(self, policy: Policy) -> bool:
        """Outside the sampler search, as for `register`, a quick policy is scored in full."""
        return policy.is_quick and self.scheduler.stage == "samplers"

    def _start_folds(self, is_ready: Callable[[_Running], bool]) -> None:
        for trial in self._running:
            while trial.folds_started < self._folds and is_ready(trial):
                if not self.scheduler.has_free_worker:
                    return
                index, trial.folds_started = trial.folds_started, trial.folds_started + 1
                mode = self.problem.settings.score_candidates
                if mode == "quick" and self.finished.with_same_subset(trial.policy):
                    mode = "none"  # its candidates have their scores already
                args = (index, None, mode, self._is_quick(trial.policy))
                label, part = (self, trial, index), self.problem.share
                job = Job(label, tasks.score_fold, trial.policy, args, trial.required, part=part)
                self.scheduler.start(job)

    def _take_result(self, trial: _Running, index: int, result: FoldResult | Failure) -> None:
        if trial not in self._running:  # it ended while this fold ran
            return
        is_late = self.scheduler.is_past_deadline and not trial.required
        if isinstance(result, FoldResult) and result.cut_short and is_late:
            result = Failure(OUT_OF_TIME)
        if isinstance(result, Failure):
            if result.reason != OUT_OF_TIME:
                self._end(trial, "failed", result.reason)
            else:
                self._end(trial, "pruned" if trial.done else "stopped", result.reason)
            return
        trial.results[index] = result
        if len(trial.done) == self._folds:
            is_cut = any(fold.cut_short for fold in trial.done)
            self._end(trial, "complete", CUT_SHORT if is_cut else "")
        elif reason := self._reason_to_prune(trial):
            self._end(trial, "pruned", reason)

    def _reason_to_prune(self, trial: _Running) -> str:
        """The blend wants the portfolio's models, so those go on unless they are dear and bad."""
        stage, to_go = self.scheduler.stage, self._folds - trial.folds_started
        if trial.required or stage == "comparison" or not (to_go and trial.done):
            return ""
        if not self.scheduler.can_finish_trial(trial.policy, to_go):
            return "its other folds would take longer than the time budget has left"
        if stage != "models":
            return ""
        metric = self.problem.metric
        if metric.name == "f1":  # one fold's F1 hangs on a threshold that the others have to give
            metric = Metric("pr_auc")
        pairs = zip(self.problem.folds.held_out, trial.done, strict=False)
        scores = [metric(rows, fold.probability) for rows, fold in pairs]
        others = [t.outcome.per_fold(metric.name) for t in self.finished.complete_in("models")]
        after = f"after {len(scores)} of {self._folds} folds"
        if trial.proposed_by == "optuna" and trails_the_others(scores, others):
            return f"it trailed most other models {after}"
        leaders = self.finished.eligible if self.problem.space.is_large else []
        if leaders and is_hopeless(scores, leaders[0].outcome.per_fold(metric.name)):
            return f"it was far behind the best model {after}"
        return ""

    def _end(self, running: _Running, state: TrialState, reason: str) -> None:
        self._running.remove(running)
        done, outcome = [] if state == "failed" else running.done, Outcome(state, reason)
        if done:
            outcome = self._outcome(running.policy, done, state, reason)
            if not all(map(math.isfinite, outcome.per_fold(self.problem.metric.name))):
                done, outcome = [], Outcome("failed", "the scorer gave NaN or infinity")
        trials = self.finished.trials
        policy = replace(running.policy, on_reduced_table=self.problem.data.is_reduced)
        if earlier := running.repeats:
            trial = trials[trials.index(earlier)] = replace(earlier, policy=policy, outcome=outcome)
        else:
            trial = Trial(
                number=max((trial.number for trial in self._whole.finished.trials), default=-1) + 1,
                policy=policy,
                outcome=outcome,
                finished_at=time.time(),
                stage="models" if self.scheduler.stage == "models" else "samplers",
                proposed_by=running.proposed_by,
                plan_id=self.problem.data.plan.id,
            )
            trials.append(trial)
        self.gather()
        if not self._is_quick(policy):
            self.finished.held_out[trial.number] = [fold.probability for fold in done]
        if not earlier:
            self._on_trial(trial)

    def _outcome(
        self, policy: Policy, done: list[FoldResult], state: TrialState, reason: str
    ) -> Outcome:
        folds, first, mode = self.problem.folds, done[0], self.problem.settings.score_candidates
        repeats = [split.repeat for split in folds.splits[: len(done)]]
        probabilities = [fold.probability for fold in done]
        held_out = [fold.sample or rows for fold, rows in zip(done, folds.held_out, strict=False)]
        scores = fold_scores(held_out, probabilities, repeats, self.problem.metric)
        rounds, candidates = [fold.rounds for fold in done if fold.rounds], first.candidates
        if mode == "quick" and (earlier := self.finished.with_same_subset(policy)):
            candidates = earlier.outcome.candidates
        scorers = {"quick": QUICK_CLASSIFIER, "all": OWN_CLASSIFIER}
        return Outcome(
            state,
            reason,
            [fold_scores | fold.facts for fold_scores, fold in zip(scores, done, strict=True)],
            {name: Metric(name)(held_out[0], first.probability) for name in SCORE_NAMES},
            first.subset,
            candidates,
            scorers.get(mode, "") if candidates else "",
            round(median(rounds)) if rounds else None,
            sum(fold.seconds for fold in done),
        )
