"""Stage 2: search the classifiers, on the sampler settings that the first stage found."""

from dataclasses import replace
from itertools import cycle

from rarelab.search import choices, portfolio
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.runner import TrialRunner
from rarelab.search.selection import reserve_later_stages
from rarelab.search.study import Study
from rarelab.training.policy import Policy

# After so many of the portfolio's models, the leader is worth comparing with its counterpart.
_MODELS_BEFORE_COUNTERPART = 8


def search_models(problem: Problem, runner: TrialRunner, final_fit: FinalFit) -> None:
    """Try the portfolio's models, and then what Optuna proposes."""
    finished, shortlist = runner.finished, _shortlist(problem, runner.finished)
    runner.begin("models")
    turns = cycle(_compare_feature_sets(problem, runner, shortlist))

    for place, model in enumerate(portfolio.models(problem.space), 1):
        reserve_later_stages(problem, finished, runner.scheduler, final_fit)
        if (features := next(turns)) in problem.space.feature_sets(model.classifier):
            model = model.with_features(features)
        # A model that is too slow on the main rows may have time on a subset.
        policies = [model.with_sampler_of(sampled) for sampled in shortlist]
        runner.offer(
            next(filter(runner.scheduler.can_start_trial, policies), policies[0]), "portfolio"
        )
        if place == _MODELS_BEFORE_COUNTERPART:
            _offer_counterpart(problem, runner, shortlist)

    study = Study(problem, "models", shortlist, len(finished.trials))
    while runner.is_open:
        reserve_later_stages(problem, finished, runner.scheduler, final_fit)
        _offer_counterpart(problem, runner, shortlist)
        if (proposed := study.propose(finished.trials, runner.accepts)) is None:
            break
        runner.offer(proposed, "optuna")
    runner.finish()


def _shortlist(problem: Problem, finished: FinishedTrials) -> list[Policy]:
    """List the sampler settings on which to try models. The portfolio gets the first."""
    space = problem.space
    allowed = [t for t in finished.complete_in("samplers") if space.allows(t.policy)]
    if not allowed:
        return [policy for policy in portfolio.default_samplers(space) if space.allows(policy)]
    ratio = problem.folds.held_out_ratio
    chosen = choices.samplers_for_models(allowed, finished.metric, ratio, space.is_large)
    return [trial.policy for trial in chosen]


def _compare_feature_sets(
    problem: Problem, runner: TrialRunner, shortlist: list[Policy]
) -> list[str]:
    """Score the fast classifier on each set of a log's columns. Returns the sets' turns."""
    shape = problem.space.shape
    base = shortlist[0]
    if problem.space.is_large:
        base = min(shortlist, key=lambda policy: policy.shape_after(shape).rows)
    policies = [base.with_features(name) for name in problem.space.feature_sets(base.classifier)]
    for policy in policies:
        runner.offer(policy, "portfolio")
    runner.finish()
    if not (scored := [trial for trial in runner.finished.complete if trial.policy in policies]):
        return [base.features]
    return choices.feature_sets_for_models(
        scored, runner.finished.metric, problem.folds.held_out_ratio
    )


def _offer_counterpart(problem: Problem, runner: TrialRunner, shortlist: list[Policy]) -> None:
    """Try the leading classifier on the other side of the verdict: with resampling, or without."""
    leader = next((trial.policy for trial in runner.finished.eligible), None)
    if leader is None or leader.classifier not in problem.space.classifiers:
        return
    if leader.resamples:
        runner.offer(replace(leader, sampler="none", sampler_params={}), "portfolio")
    elif resampled := next((policy for policy in shortlist if policy.resamples), None):
        runner.offer(leader.with_sampler_of(resampled), "portfolio")
