"""Every sampler against no resampling, under one classifier and on the same folds."""

from rarelab.errors import InputError
from rarelab.evaluation.verdict import Difference
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, Result, finish, score_policies
from rarelab.search.selection import Selection
from rarelab.search.trial import Trial

_CANDIDATE_FOLDS = 3


def compare(problem: Problem, executor: Executor, budget: TimeBudget, listener: Listener) -> Result:
    space = problem.space
    policies = [
        space.policy(name, space.classifiers[0])
        for name in dict.fromkeys(["none", *space.samplers])
    ]
    history, scheduler = score_policies(problem, policies, executor, budget, listener)
    baseline = next(trial for trial in history.trials if trial.policy.sampler == "none")
    if baseline.outcome.state != "complete":
        raise InputError(
            f"There is nothing to compare with: without resampling, {baseline.outcome.reason}. "
            "Raise --time-budget, or choose another --classifier."
        )
    best = history.complete[0]
    resampled = next((trial for trial in history.complete if trial.policy.resamples), None)
    members = {"winner": [(best, 1.0)], "baseline": [(baseline, 1.0)]}
    drawing = [trial for trial in history.trials if trial.outcome.candidates]
    candidates_of = [
        (t, index) for index in problem.folds.shared[:_CANDIDATE_FOLDS] for t in drawing
    ]
    selection = Selection(best, baseline, resampled, None, {}, members)
    return finish(problem, history, selection, scheduler, candidates_of)


def differences(
    trials: list[Trial], baseline: Trial, metric: str, held_out_ratio: float, level: float = 0.95
) -> dict[str, Difference]:
    reference = baseline.outcome.per_fold(metric)
    return {
        trial.policy.sampler: Difference.paired(
            trial.outcome.per_fold(metric), reference, held_out_ratio, level
        )
        for trial in trials
        if trial.policy != baseline.policy and len(trial.outcome.folds) > 1
    }


def overall_verdict(
    trials: list[Trial], baseline: Trial, metric: str, held_out_ratio: float
) -> tuple[str, dict[str, Difference], float]:
    """The verdict, and the intervals that decided it, with their level.

    Of many samplers one may look good by luck, so the intervals are Bonferroni's wider ones.
    "Hurts" is said of all samplers at once, which needs no such correction.
    """
    resampled = [trial for trial in trials if trial.policy.resamples]
    if not (each := differences(resampled, baseline, metric, held_out_ratio)):
        return "not measured", {}, 0.95
    if all(difference.verdict == "hurts" for difference in each.values()):
        return "hurts", each, 0.95
    level = 1 - 0.05 / len(each)
    strict = differences(resampled, baseline, metric, held_out_ratio, level)
    helps = any(difference.verdict == "helps" for difference in strict.values())
    return "helps" if helps else "no detectable difference", strict, level
