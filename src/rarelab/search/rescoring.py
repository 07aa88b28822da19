"""Scoring finished trials again: finalists on fresh folds, and the trials of a resumed study."""

from typing import Any

from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job, Scheduler
from rarelab.scheduling.tasks import FoldResult
from rarelab.search import choices
from rarelab.search.problem import Problem
from rarelab.search.trial import History, Trial, distinct


def rescore_earlier_trials(problem: Problem, history: History, scheduler: Scheduler) -> None:
    """Get back the held-out probabilities of a resumed study's best trials. None is stored."""
    for trial in history.trials:
        for fold in trial.outcome.folds:
            scheduler.costs.record(trial.policy, fold)
    complete = history.complete
    eligible = [trial for trial in complete if problem.space.allows(trial.policy)]
    baselines = [trial for trial in complete if trial.policy.sampler == "none"]
    resampled = [trial for trial in eligible if trial.policy.resamples]
    required = eligible[:1] + baselines[:1] + resampled[:1]
    wanted = [*required, *(choices.verdict_pair(complete) or []), *choices.blend_pool(eligible)]
    batches = [
        # A trial that was cut short gets the rounds that it had time for.
        _jobs(trial, list(problem.folds.shared), bool(trial.outcome.reason), trial in required)
        for trial in distinct(wanted)
    ]
    rescore(history, scheduler, scheduler.affordable(batches, "earlier trials"))


def fresh_fold_jobs(
    problem: Problem, scheduler: Scheduler, finalists: list[Trial], others: list[Trial]
) -> list[list[Job]]:
    """List a batch of jobs for each repeat of fresh folds that there is time for.

    Their rounds are fixed, so that the fresh rows choose nothing. Where time is short, the lower
    finalists and the `others` are left out.
    """
    for team in (finalists + others, finalists[:2] + others, finalists, finalists[:2]):
        batches = [
            [job for trial in distinct(team) for job in _jobs(trial, folds, fixed_rounds=True)]
            for folds in problem.folds.fresh_repeats
        ]
        if len(distinct(team)) > 1 and (batches := scheduler.affordable(batches, "selection")):
            return batches
    return []


def rescore(history: History, scheduler: Scheduler, batches: list[list[Job]]) -> None:
    """Run the batches, and keep the probabilities of each one whose jobs all ended well."""
    results = scheduler.run(batches)
    for batch in batches:
        if all(_ended_well(job, results[job.label]) for job in batch):
            for job in batch:
                number, fold = job.label
                known = history.held_out.setdefault(number, [])
                if len(known) == fold:  # no earlier batch is missing
                    known.append(results[job.label].probability)


def _ended_well(job: Job, result: Any) -> bool:
    return isinstance(result, FoldResult) and (job.required or not result.cut_short)


def _jobs(trial: Trial, folds: list[int], fixed_rounds: bool, required: bool = False) -> list[Job]:
    rounds = trial.outcome.rounds if fixed_rounds else None
    return [
        Job((trial.number, fold), tasks.score_fold, trial.policy, (fold, rounds, "none"), required)
        for fold in folds
    ]
