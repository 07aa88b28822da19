"""Running the jobs of each stage on the workers, as many as fit before the stage's deadline."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from rarelab.dimensions import Shape
from rarelab.scheduling.budget import GRACE_SECONDS, LEAST_SECONDS, Stage, TimeBudget
from rarelab.scheduling.costs import Costs
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.scheduling.tasks import Failure, FoldResult
from rarelab.training.folds import FoldSet
from rarelab.training.policy import Policy

OUT_OF_TIME = "the time budget ran out"
_TICK_SECONDS = 0.25
_FINAL_SLOWDOWN = 1.25  # a final model has more rounds than a fold's, and its rows must be encoded


@dataclass(frozen=True, eq=False)
class Job:
    """A worker calls `task(folds, policy, *args, seconds)`, and its result is filed under `label`.

    The job costs `fits` fits on one fold, unless it is a refit on rows of another `shape`. A
    `required` job runs even after the deadline. `share` names a limit of the budget for it alone,
    and `part` is how much of the budget belongs to the search of its class.
    """

    label: Any
    task: Callable[..., Any]
    policy: Policy
    args: tuple[Any, ...] = ()
    required: bool = False
    shape: Shape | None = None
    scored_rows: int = 0
    fits: int = 1
    share: str | None = None
    part: float = 1.0


class Scheduler:
    """With `in_order`, results come back in the order of their start, so that no race decides."""

    def __init__(
        self,
        executor: Executor,
        budget: TimeBudget,
        folds: FoldSet,
        in_order: bool,
        on_tick: Callable[[], None],
    ) -> None:
        self.budget, self.costs = budget, Costs(folds)
        self._executor, self._folds = executor, folds.n_shared
        self._in_order, self._on_tick = in_order, on_tick
        self._running: dict[Future[Any], tuple[Job, float]] = {}
        self._began: dict[Stage, float] = {}
        self._candidate_seconds = 0.0
        self.stage: Stage = "models"

    def begin(self, stage: Stage) -> None:
        """Begin a stage, unless the search of another class has."""
        self.stage = stage
        self._began.setdefault(stage, self.budget.elapsed)

    @property
    def has_free_worker(self) -> bool:
        return len(self._running) < self._executor.slots

    @property
    def is_idle(self) -> bool:
        return not self._running

    @property
    def is_past_deadline(self) -> bool:
        return self.budget.left(self.stage) <= 0

    def can_start_trial(self, policy: Policy, among: int, part: float, for_verdict: bool) -> bool:
        """Tell whether a new trial is expected to end in time, `among` so many of its cost.

        The search of its class has this `part` of the models' time. A trial without which that
        class would have no verdict may take more than the stage's share.
        """
        most = self.budget.share(f"one trial of {self.stage}")
        most *= min(2 * part, 1) if self.stage == "models" else 1
        left = min(self.budget.left(self.stage), most)
        if self.stage != "models":
            spent = self.budget.elapsed - self._began["samplers" if for_verdict else self.stage]
            share = self.budget.share("verdicts" if for_verdict else self.stage)
            if policy.is_quick:  # the confirmation must not take all its time from the models
                share -= self.budget.share("confirmation") / 2
            left = min(left, (share - spent) * self._executor.slots / among)
        return self.trial_seconds(policy) < left

    def trial_seconds(self, policy: Policy) -> float:
        return self._folds * self.costs.of_fold(policy)

    def cheapest(self, policies: Iterable[Policy]) -> Policy | None:
        return min(policies, key=self.costs.of_fold, default=None)

    def can_finish_trial(self, policy: Policy, folds_to_go: int) -> bool:
        work = folds_to_go * self.costs.of_fold(policy)
        return work < self.budget.left(self.stage) * self._executor.slots

    def affordable(
        self, batches: list[list[Job]], purpose: str, part: float = 1.0
    ) -> list[list[Job]]:
        """Keep the batches that fit, each whole or not at all. The most important come first.

        They have the rest of this stage if `purpose` names it, and else a `part` of that share.
        """
        limit = part * self.budget.share(purpose)
        if purpose == self.stage:
            limit = self.budget.left(self.stage) + self.budget.share("overrun") / 2
        kept, busy_for = [], self._busy_for([])
        for batch in batches:
            is_required, after = all(job.required for job in batch), self._busy_for(batch, busy_for)
            # Work that fits beside the required jobs is free, even where those run late.
            if is_required or max(after) <= max(limit, *busy_for):
                kept.append(batch)
                busy_for = after
        return kept

    def reserve(self, stage: Stage, batches: list[list[Job]]) -> None:
        """Keep time for a later stage to run these jobs."""
        self.budget.reserve(stage, max(self._busy_for([job for jobs in batches for job in jobs])))

    def test_seconds(self, policies: list[Policy], rows: int) -> float:
        """Estimate a pass in which these policies' models score a long table's test rows."""
        scoring = sum(self.costs.of_bulk_scoring(policy, rows) for policy in policies)
        return self.budget.test_reading_seconds + _FINAL_SLOWDOWN * scoring / self._executor.slots

    def reserve_test(self, best_first: list[list[Policy]], rows: int) -> None:
        """Keep time for the leading model to score all test rows, or a rival that is quick."""
        leader, *rivals = (self.test_seconds(policies, rows) for policies in best_first)
        possible = [seconds for seconds in rivals if seconds <= self.budget.most_for_test("rival")]
        possible += [leader] if leader <= self.budget.most_for_test("winner") else []
        self.budget.reserve("test", max(possible, default=0))

    def testable(self, policies: list[Policy], of_winner: int, rows: int) -> int:
        """Count how many of the policies, from the first on, have time to score all test rows.

        The first `of_winner` may run a little late.
        """
        left = self.budget.left("test")
        needed = [self.test_seconds(policies[: n + 1], rows) for n in range(len(policies))]
        for_winner = min(self.budget.most_for_test("winner"), left + self.budget.test_overrun)
        return max(
            sum(seconds <= left for seconds in needed),
            of_winner * (needed[of_winner - 1] <= for_winner),
        )

    def run(self, batches: list[list[Job]]) -> dict[Any, Any]:
        """Run jobs in their order, and return each one's result or `Failure` by its label."""
        waiting, results = deque(job for batch in batches for job in batch), {}
        while waiting or self._running:
            if waiting and self.has_free_worker:
                self.start(waiting.popleft())
            else:
                job, result = self.next_result()
                results[job.label] = result
        return results

    def start(self, job: Job) -> None:
        seconds = self._allowance(job)
        if seconds > 0:
            future = self._executor.submit(job.task, job.policy, *job.args, seconds)
        else:
            future = Future()
            future.set_result(Failure(OUT_OF_TIME))
        stop_at = math.inf if job.required else self.budget.clock() + seconds + GRACE_SECONDS
        self._running[future] = job, stop_at

    def next_result(self) -> tuple[Job, Any]:
        """Wait until a job has ended, or is so late that it is stopped."""
        while True:
            awaited = list(self._running)[:1] if self._in_order else list(self._running)
            self._executor.wait(awaited, _TICK_SECONDS)
            self._on_tick()
            for future in awaited:
                if future.done() or self.budget.clock() > self._running[future][1]:
                    job, _ = self._running.pop(future)
                    return job, self._result(job, future)

    def timings(self) -> dict[str, float]:
        """Return the seconds until the final fit began, and those spent on candidate subsets."""
        candidates = self._candidate_seconds / self._executor.slots
        return {"search": self._began["final fit"], "candidates": candidates}

    def _result(self, job: Job, future: Future[Any]) -> Any:
        if not future.done():
            self._executor.abandon(future)
            return Failure(OUT_OF_TIME)
        if isinstance(lost := future.exception(), WorkerLost):
            return Failure(str(lost))
        if isinstance(result := future.result(), FoldResult):
            # A quick trial's candidates take about as long as its own fits.
            in_all = {"fit_seconds": result.seconds} if job.policy.is_quick else {}
            self.costs.record(job.policy, result.facts | in_all)
            self._candidate_seconds += result.candidate_seconds
        return result

    def _allowance(self, job: Job) -> float:
        """Return the seconds after which a job is to cut its work short."""
        left = self.budget.left(self.stage)
        if self.stage in ("samplers", "confirmation", "models"):
            # The trial's folds, and final fits that are worth some four more, must all fit.
            most = self.budget.usable / (self._folds + 4)
            if job.required:
                return job.part * max(min(left / self._folds, most), LEAST_SECONDS / self._folds)
            return min(left, most)
        if self.stage == "comparison":
            return left
        left += self.budget.share("overrun")
        if job.share:
            return max(min(left, self.budget.share(job.share)), GRACE_SECONDS)
        if job.required:
            return max(left, 2 * self._estimate(job), GRACE_SECONDS)
        return left if left > self._estimate(job) / 2 else 0

    def _estimate(self, job: Job) -> float:
        if job.shape:
            return self.costs.of_refit(job.policy, job.shape, job.scored_rows)
        limit = self.budget.share(job.share) if job.share else math.inf
        return min(job.fits * self.costs.of_fold(job.policy), limit)

    def _busy_for(self, jobs: list[Job], before: list[float] | None = None) -> list[float]:
        """Estimate each worker's time until it is done, if each job starts when one is free."""
        busy_for = list(before or [0.0] * self._executor.slots)
        for job in jobs:
            busy_for[busy_for.index(min(busy_for))] += self._estimate(job)
        return busy_for
