"""Every sampler under one classifier, on the same folds, against no resampling."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from scipy.stats import rankdata

from rarelab.model.fit import FoldFit
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Candidate, Policy, Trial
from rarelab.model.verdict import Association, Difference
from rarelab.tuning.clock import Clock
from rarelab.tuning.scoring import Scored, Task, collect, score_policy
from rarelab.tuning.workers.base import Workers

_GRACE_SECONDS = 1.0


def score_each(
    policies: list[Policy],
    folds: FoldSet,
    workers: Workers,
    clock: Clock,
    on_trial: Callable[[Trial, list[FoldFit]], None],
) -> None:
    """No pruning: a policy stops early only when the clock runs out."""
    waiting = deque(enumerate(policies))
    running: dict[Future[Scored], tuple[int, float]] = {}
    while waiting or running:
        while waiting and len(running) < workers.slots:
            number, policy = waiting.popleft()
            future: Future[Scored] = Future()  # left undone, it is reported as out of time
            if clock.left > 0:
                future = workers.submit(score_policy, Task(policy, folds.shared, clock.left))
            running[future] = number, time.monotonic()
        is_late = clock.left < -_GRACE_SECONDS
        wait(running, timeout=0 if is_late else 0.25, return_when=FIRST_COMPLETED)
        for future in [future for future in running if future.done() or is_late]:
            number, started = running.pop(future)
            scored = collect(workers, future, time.monotonic() - started)
            on_trial(Trial(number, policies[number], scored.outcome, time.time()), scored.fits)


def differences(
    trials: list[Trial], baseline: Trial, metric: str, held_out_ratio: float, level: float = 0.95
) -> dict[str, Difference]:
    reference = baseline.outcome.per_fold(metric)
    return {
        trial.policy.sampler: Difference.paired(
            trial.outcome.per_fold(metric), reference, held_out_ratio, level
        )
        for trial in trials
        if trial is not baseline and len(trial.outcome.folds) > 1
    }


def overall_verdict(
    trials: list[Trial], baseline: Trial, metric: str, held_out_ratio: float
) -> str:
    """Of many samplers one may look good by luck, so "helps" takes Bonferroni's wider interval."""
    resampled = [trial for trial in trials if trial.policy.resamples]
    if not (each := differences(resampled, baseline, metric, held_out_ratio)):
        return "not measured"
    strict = differences(resampled, baseline, metric, held_out_ratio, 1 - 0.05 / len(each))
    if any(difference.verdict == "helps" for difference in strict.values()):
        return "helps"
    all_hurt = all(difference.verdict == "hurts" for difference in each.values())
    return "hurts" if all_hurt else "no detectable difference"


def association(groups: list[list[Candidate]], measure: str, metric: str) -> Association | None:
    """Ranks are taken within each group, as folds and samplers differ in more than the measure."""
    measures: list[float] = []
    scores: list[float] = []
    for group in groups:
        scored = [c.values for c in group if measure in c.values and metric in c.values]
        if len(scored) > 1:
            for name, ranks in ((measure, measures), (metric, scores)):
                ranks += list(rankdata([values[name] for values in scored]) / (len(scored) + 1))
    return Association.of(measures, scores)
