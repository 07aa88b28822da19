"""Jobs that explain a result. Whatever is late is left out: it must not hold up the model."""

from functools import partial
from itertools import product
from typing import Any

from rarelab.evaluation.candidates import MOST_CANDIDATES
from rarelab.evaluation.diagnostics import Diagnostics, rows_for_importance
from rarelab.evaluation.members import MemberFits, uncalibrated_model
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Job
from rarelab.scheduling.tasks import Failure
from rarelab.search.final_fit import Refits
from rarelab.search.finished import Members, ranked
from rarelab.search.problem import Problem
from rarelab.stored.trial import Trial

MOST_SHOWN_CANDIDATE_SETS = 4  # each takes two plots, and a run for each candidate
_MOST_MEMBERS = 10  # of a stack, the heaviest so many stand for all


def diagnostics_of(results: dict[Any, Any]) -> Diagnostics:
    """Pick the results of this module's jobs out of a stage's."""
    succeeded = {
        label: result for label, result in results.items() if not isinstance(result, Failure)
    }
    candidates = {
        label[1:]: result for label, result in succeeded.items() if label[0] == "candidates"
    }
    explained = {k[1:]: result for k, result in succeeded.items() if k[0] == "importance"}
    importance = {role: shares for roles, (shares, _) in explained.items() for role in roles}
    dependence = [curve for _, traced in explained.values() for curve in traced]
    return Diagnostics(succeeded.get("resampling"), importance, candidates, dependence)


def best_with_candidates(trials: list[Trial], metric: str) -> list[Trial]:
    """Return the best trial of each sampler and class that has candidates, at best several."""
    best: dict[tuple[str, str | None], Trial] = {}
    for trial in sorted(ranked(trials, metric), key=lambda t: len(t.outcome.candidates) < 2):
        if trial.outcome.candidates:
            best.setdefault((trial.policy.sampler, trial.policy.of_class), trial)
    return list(best.values())


def importance_jobs(problem: Problem, chosen: dict[str, Members], refits: Refits) -> list[Job]:
    """List a job for each model to be registered. Roles with the same members share one."""
    sample, jobs = rows_for_importance(problem.data.train), []
    chosen = {role: team for role, team in refits.fitted(chosen).items() if role != "baseline"}
    for team in dict.fromkeys(map(tuple, chosen.values())):
        members = [MemberFits(t.policy, w, refits.registered[t.number]) for t, w in team]
        model = Predictor(uncalibrated_model(problem.data, members[:_MOST_MEMBERS]), threads=1)
        label = ("importance", *(role for role in chosen if tuple(chosen[role]) == team))
        policy, args = team[0][0].policy, (model, sample, "winner" in label and not problem.parts)
        jobs.append(Job(label, tasks.explain, policy, args, True, share="explanation"))
    return jobs


def resampling_plot_job(trial: Trial) -> Job:
    return Job("resampling", tasks.resampling_plot, trial.policy, share="explanation")


def candidate_jobs(trials: list[Trial], folds: range) -> list[Job]:
    """List the jobs that score each trial's candidate subsets with its own classifier."""
    job = partial(Job, task=tasks.score_own_candidates, fits=MOST_CANDIDATES, share="candidates")
    return [
        job(("candidates", trial.number, fold), policy=trial.policy, args=(fold,))
        for fold, trial in product(folds, trials)
    ]
