"""Stage 2: search the classifiers, on the sampler settings that the first stage found."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from statistics import fmean

from rarelab.search import choices, portfolio
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.runner import TrialRunner, Turns
from rarelab.search.study import Study
from rarelab.training.policy import Policy

# After so many of the portfolio's models, the leader is worth comparing with its counterpart.
_MODELS_BEFORE_COUNTERPART = 8
_FAMILIES = 5  # the first so many multiclass models of the portfolio are all unlike


def search_models(runners: list[TrialRunner], reserve_later_stages: Callable[[], None]) -> None:
    """Search the models of each problem. Of several, the one that is owed most time goes next."""
    searches = {runner: _search(runner.problem, runner) for runner in runners}
    while searches:
        reserve_later_stages()
        runner = min(searches, key=lambda runner: _time_used(runner, runners))
        try:
            next(searches[runner])
        except StopIteration:
            del searches[runner]


def _time_used(runner: TrialRunner, team: list[TrialRunner]) -> float:
    """Set a search's work against its share, which grows if it gains from its trials."""
    if runner.problem.repeatable or len(team) == 1:
        return runner.finished.size * len(team) + team.index(runner)
    trials = [trial for trial in runner.finished.trials if trial.stage == "models"]
    share = runner.problem.share
    if runner.has_samplers or any(trial.proposed_by == "optuna" for trial in trials):
        earlier = [trial for trial in runner.finished.eligible if trial.stage != "models"]
        complete = [trial for trial in trials if trial.outcome.state == "complete"]
        scores = [t.outcome.metrics[runner.finished.metric] for t in earlier[:1] + complete]
        share = team[0].problem.share * choices.claim_on_time(scores)
    # Its next trial counts too, or many classes would all have a turn before any multiclass model.
    seconds = [trial.outcome.seconds for trial in runner.finished.trials] * runner.has_samplers
    return (runner.seconds_on_models + fmean(seconds or [0])) / share


def _search(problem: Problem, runner: TrialRunner) -> Turns:
    """Try the portfolio's models, and then what Optuna proposes."""
    finished, shortlist = runner.finished, _shortlist(problem, runner.finished)
    runner.begin("models")
    turns = cycle(_compare_feature_sets(problem, runner, shortlist))

    models = portfolio.models(problem.space)
    if not runner.has_samplers:  # which family is slow depends much on the number of classes
        models[:_FAMILIES] = sorted(models[:_FAMILIES], key=runner.scheduler.trial_seconds)

    for place, model in enumerate(models, 1):
        if (features := next(turns)) in problem.space.feature_sets(model.classifier):
            model = model.with_features(features)
        # A model that is too slow on the main rows may have time on a subset.
        policies = [model.with_sampler_of(sampled) for sampled in shortlist]
        runner.offer(next(filter(runner.has_time_for, policies), policies[0]), "portfolio")
        if place == _MODELS_BEFORE_COUNTERPART:
            _offer_counterpart(problem, runner, shortlist)
        yield

    study = Study(problem, "models", shortlist, len(finished.trials))
    while runner.is_open:
        _offer_counterpart(problem, runner, shortlist)
        if (proposed := study.propose(finished.trials, runner.accepts)) is None:
            break
        runner.offer(proposed, "optuna")
        yield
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
