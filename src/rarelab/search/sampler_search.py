"""Stage 1: search the samplers and their settings, under one fixed, fast classifier.

On a large table even that classifier would leave time for only a few trials. The search is then
made with quick trials, and the fast classifier scores only the best of their subsets.
"""

import math
from collections.abc import Iterator
from itertools import cycle, zip_longest

from rarelab.search import choices, portfolio
from rarelab.search.problem import Problem
from rarelab.search.runner import TrialRunner, Turns
from rarelab.search.space import SearchSpace
from rarelab.search.study import Study
from rarelab.training.policy import Policy
from rarelab.training.quick import with_quick_classifier

# Fewer trials tell nothing of the settings, so each is better spent on a model that may win.
_LEAST_FOR_QUICK_TRIALS = 20
_MOST_CLASSES_FOR_QUICK_TRIALS = 8  # more classes need all of the stage for their verdicts
_MOST_CONFIRMED = 4
_MOST_MISSES = 5  # so many draws in a row without a trial show that the time is up
_ENOUGH_TRIALS = 40  # of one sampler, to measure the effects of its settings


def search_samplers(runners: list[TrialRunner]) -> None:
    """Search the samplers of each binary problem, a trial of each in turn."""
    stages = [_stages(runner.problem, runner) for runner in runners]
    for of_stage in zip_longest(*stages, fillvalue=()):
        for _ in zip_longest(*of_stage):
            pass


def _stages(problem: Problem, runner: TrialRunner) -> Iterator[Turns]:
    """Try each sampler at its defaults, then a few other sizes, and then what Optuna proposes."""
    space, finished = problem.space, runner.finished
    opening = portfolio.default_samplers(space)
    if problem.settings.n_trials == 1:  # the one trial cannot go to a baseline that may not win
        opening = [policy for policy in opening if space.allows(policy)]
    wanted = _trials_wanted(problem, len(opening))
    most = finished.size + wanted - sum(trial.stage == "samplers" for trial in finished.trials)

    # Other sizes get at most a third of the trials after the opening, to leave Optuna the rest.
    sizes = portfolio.other_sizes(space)
    sizes = [policy for n, policy in enumerate(sizes, 1) if len(opening) + 3 * n <= wanted]
    early = 2 if space.is_large else len(opening)  # a large table's models need a small subset
    fixed = opening[:early] + sizes + opening[early:]
    if wanted < _LEAST_FOR_QUICK_TRIALS or not _suits_quick_trials(problem):
        runner.begin("samplers", most)
        yield _explore(problem, runner, fixed)
        return

    runner.begin("samplers", most - _MOST_CONFIRMED)
    runner.offer(baseline := opening[0], "portfolio")  # it takes longest, and so starts first
    yield _explore(problem, runner, [with_quick_classifier(p, space.shape.width) for p in fixed])
    runner.begin("confirmation", most)
    quick, ratio = finished.complete_in("samplers", quick=True), problem.folds.held_out_ratio
    best = choices.subsets_to_confirm(quick, finished.metric, ratio, space.shape.rows)
    subsets = [trial.policy for trial in best] or fixed
    yield _confirm(runner, [baseline.with_sampler_of(policy) for policy in subsets])


def _confirm(runner: TrialRunner, policies: list[Policy]) -> Turns:
    for policy in policies:
        runner.offer(policy, "portfolio")
        yield
    runner.finish()


def _suits_quick_trials(problem: Problem) -> bool:
    """They need LightGBM, and a metric that takes weights, which the user's own may not."""
    space = problem.space
    if len(problem.data.plan.labels) > _MOST_CLASSES_FOR_QUICK_TRIALS:
        return False
    return space.is_large and "lightgbm" in space.classifiers and not problem.metric.scorer


def _explore(problem: Problem, runner: TrialRunner, fixed: list[Policy]) -> Turns:
    """Score the fixed policies, and then Optuna's variations of them."""
    # A default sampler that is slow even in a quick trial waits until the settings are explored.
    may_wait = [p for p in fixed if p.is_quick and _keeps_every_row(p) and p.sampler != "none"]
    for policy in fixed:
        among = _ENOUGH_TRIALS // 2 if policy in may_wait and not problem.settings.samplers else 1
        if runner.accepts(policy, among):
            runner.offer(policy, "portfolio")
        if policy.sampler != "none":  # the baseline and its first rival are one turn
            yield

    space, trials = problem.space, runner.finished.trials
    bases = [policy for policy in fixed if space.has_settings_to_search(policy.sampler)]
    if bases:
        study = Study(problem, "samplers", bases, len(trials))
        yield from _spread_settings(problem, runner, study)
        for policy in may_wait:
            runner.offer(policy, "portfolio")
        turns = cycle([*_main_samplers(space), None])
        while runner.is_open and (
            proposed := study.propose(trials, runner.accepts, next(turns))
            or study.propose(trials, runner.accepts)
        ):
            runner.offer(proposed, "optuna")
            yield
    runner.finish()


def _spread_settings(problem: Problem, runner: TrialRunner, study: Study) -> Turns:
    """Draw the main samplers' settings at random, often enough to measure their effects.

    Each trial must leave time for the others, so where time is short the subsets are small.
    """
    samplers, drawn = _main_samplers(problem.space), list[Policy]()
    turns = [*samplers, *samplers, None] * (_ENOUGH_TRIALS // 2) if samplers else []

    def leaves_time(policy: Policy) -> bool:
        drawn.append(policy)
        # It may cost twice the average, as many others cost less.
        return runner.accepts(policy, among=1 if problem.repeatable else (len(turns) + 1) // 2)

    misses = 0
    while turns and runner.is_open and misses < _MOST_MISSES:
        drawn.clear()
        proposed = study.propose(runner.finished.trials, leaves_time, turns[0], bool(turns[0]))
        if turns.pop(0) and not proposed:
            proposed = runner.scheduler.cheapest(filter(runner.accepts, drawn))
        misses = 0 if proposed else misses + 1
        if proposed:
            runner.offer(proposed, "optuna")
            yield


def _keeps_every_row(policy: Policy) -> bool:
    return policy.oversamples or not policy.resamples


def _trials_wanted(problem: Problem, opening: int) -> float:
    """Share `n_trials` out: this stage gets its opening, and half of the rest."""
    total, space = problem.settings.n_trials, problem.space
    if total is None:
        return math.inf
    for_models = max(total - opening, 0) // 2
    if not any(map(space.has_settings_to_search, space.classifiers)):
        for_models = min(for_models, len(space.classifiers) - 1)
    return total - for_models


def _main_samplers(space: SearchSpace) -> list[str]:
    """Name the samplers that have clusters, bins and epsilon, and so get turns of their own.

    Left alone, Optuna would settle on one sampler, and leave those settings unexplored.
    """
    searched = [name for name in space.samplers if space.has_settings_to_search(name)]
    entropy = [name for name in ("entropy_under", "entropy_over") if name in searched]
    return [name for name in searched if name == "cssmc"] + entropy[:1]
