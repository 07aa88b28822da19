"""Scoring finished trials again: finalists on fresh folds, and the trials of a resumed study."""

from dataclasses import replace
from typing import Any

from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job, Scheduler
from rarelab.scheduling.tasks import FoldResult
from rarelab.search import choices
from rarelab.search.finished import FinishedTrials, without_repeats
from rarelab.search.problem import Problem
from rarelab.search.runner import TrialRunner
from rarelab.stored.trial import Outcome, Trial

_ON_OTHER_FOLDS = "it was scored on other rows or folds"


def resume(problem: Problem, runner: TrialRunner, earlier: list[Trial]) -> None:
    """Take over a study's trials, and score its best again, as no probability is stored.

    Scores on other rows or folds compare with nothing. Their trials count as superseded, unless
    they are among the best and get new scores here.
    """
    finished, scheduler, shared = runner.finished, runner.scheduler, list(problem.folds.shared)
    for trial in earlier:
        for fold in trial.outcome.folds:
            scheduler.costs.record(trial.policy, fold)
    superseded = {
        trial: replace(trial, outcome=Outcome("superseded", _ON_OTHER_FOLDS))
        for trial in earlier
        if trial.plan_id != problem.data.plan.id
    }
    finished.trials += [superseded.get(trial, trial) for trial in earlier]
    runner.gather()

    def batches_for(trials: list[Trial]) -> list[list[Job]]:
        batches = [
            # A trial that was cut short gets the rounds that it had time for.
            fold_jobs(trial, shared, bool(trial.outcome.reason), is_required and problem.is_needed)
            for trial, is_required in _best(problem, trials).items()
        ]
        return scheduler.affordable(batches, "earlier trials", problem.share)

    rescore(finished, scheduler, batches_for(finished.trials))
    scored = [trial.policy for trial in finished.complete]
    unscored = {trial.number: trial for trial in superseded if trial.policy not in scored}
    for first_job, *_ in batches_for(list(unscored.values())):
        number, _ = first_job.label
        runner.repeat(superseded[unscored[number]], first_job.required)
    runner.finish()


def _best(problem: Problem, trials: list[Trial]) -> dict[Trial, bool]:
    """Choose the trials that the selection may want, each with whether it must have them."""
    complete = FinishedTrials(problem.metric.name, trials).eligible
    eligible = [trial for trial in complete if problem.space.allows(trial.policy)]
    baselines = [trial for trial in complete if trial.policy.sampler == "none"]
    resampled = [trial for trial in eligible if trial.policy.resamples]
    required = eligible[:1] + baselines[:1] + resampled[:1]
    wanted = [*required, *(choices.verdict_pair(complete) or []), *choices.blend_pool(eligible)]
    return {trial: trial in required for trial in wanted}


def fresh_fold_jobs(
    problem: Problem,
    scheduler: Scheduler,
    finalists: list[Trial],
    others: list[Trial],
    blend: list[Trial],
) -> list[list[Job]]:
    """List a batch of jobs for each repeat of fresh folds that there is time for.

    Their rounds are fixed, so that the fresh rows choose nothing. Where time is short, the lower
    finalists, the members of the `blend` and the `others` are left out.
    """
    teams = [
        leaders + rest
        for rest in (blend + others, others, [])
        for leaders in (finalists, finalists[:2])
    ]
    for team in teams:
        batches = [
            [
                job
                for trial in without_repeats(team)
                for job in fold_jobs(trial, folds, fixed_rounds=True)
            ]
            for folds in problem.folds.fresh_repeats
        ]
        if len(without_repeats(team)) > 1 and (
            batches := scheduler.affordable(batches, "selection")
        ):
            return batches
    return []


def rescore(finished: FinishedTrials, scheduler: Scheduler, batches: list[list[Job]]) -> None:
    """Run the batches, and keep the probabilities of each one whose jobs all ended well."""
    results = scheduler.run(batches)
    for batch in batches:
        if all(_ended_well(job, results[job.label]) for job in batch):
            for job in batch:
                number, fold = job.label
                known = finished.held_out.setdefault(number, [])
                if len(known) == fold:  # no earlier batch is missing
                    known.append(results[job.label].probability)


def _ended_well(job: Job, result: Any) -> bool:
    return isinstance(result, FoldResult) and (job.required or not result.cut_short)


def fold_jobs(
    trial: Trial, folds: list[int], fixed_rounds: bool, required: bool = False
) -> list[Job]:
    rounds = trial.outcome.rounds if fixed_rounds else None
    return [
        Job(
            (trial.number, fold),
            tasks.score_fold,
            trial.policy,
            (fold, rounds, "none", False),
            required,
        )
        for fold in folds
    ]
