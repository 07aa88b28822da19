"""Every sampler against no resampling, under one classifier and on the same folds."""

from itertools import zip_longest

from rarelab.errors import InputError
from rarelab.process import without_autologging
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.search import choices, explanation
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import FinishedTrials, alone
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, Result, finish, start_runner
from rarelab.search.selection import Selection
from rarelab.search.space import SearchSpace
from rarelab.training.policy import Policy

_CANDIDATE_FOLDS = 3


def policies_to_compare(space: SearchSpace) -> list[Policy]:
    """List each sampler with every combination of its given settings.

    The samplers take turns, so that a short budget costs none of them all of its rows.
    """
    by_sampler = [
        [
            space.policy(name, space.classifiers[0], combination)
            for combination in space.combinations(name)
        ]
        for name in dict.fromkeys(["none", *space.samplers])
    ]
    return [policy for turn in zip_longest(*by_sampler) for policy in turn if policy]


def compare(problem: Problem, executor: Executor, budget: TimeBudget, listener: Listener) -> Result:
    finished = FinishedTrials(problem.metric.name)
    with without_autologging():
        runner = start_runner(problem, finished, executor, budget, listener)
        runner.run_all(policies_to_compare(problem.space))
        baseline = next(trial for trial in finished.trials if trial.policy.sampler == "none")
        if baseline.outcome.state != "complete":
            raise InputError(
                f"The baseline did not finish ({baseline.outcome.reason}), so nothing can be "
                "compared. Raise --time-budget, or choose another --classifier."
            )
        members = {"winner": alone(finished.complete[0]), "baseline": alone(baseline)}
        score = finished.complete[0].outcome.metrics[finished.metric]
        selection = Selection(members, score, choices.verdict_pair(finished.complete))
        with_candidates = [trial for trial in finished.trials if trial.outcome.candidates]
        jobs = explanation.candidate_jobs(with_candidates, problem.folds.shared[:_CANDIDATE_FOLDS])
        return finish(problem, runner, FinalFit(problem, runner.scheduler), selection, jobs)
