"""Stage 1: search the samplers and their settings, under one fixed, fast classifier."""

import math
from itertools import cycle

from rarelab.search import portfolio
from rarelab.search.problem import Problem
from rarelab.search.runner import TrialRunner
from rarelab.search.space import SearchSpace
from rarelab.search.study import Study


def search_samplers(problem: Problem, runner: TrialRunner) -> None:
    """Try each sampler at its defaults, then a few other sizes, and then what Optuna proposes."""
    space, finished = problem.space, runner.finished
    opening = portfolio.default_samplers(space)
    if problem.settings.n_trials == 1:  # the one trial cannot go to a baseline that may not win
        opening = [policy for policy in opening if space.allows(policy)]
    wanted = _trials_wanted(problem, len(opening))
    earlier = sum(trial.stage == "samplers" for trial in finished.trials)
    runner.begin("samplers", most_trials=finished.size + wanted - earlier)

    # Other sizes get at most a third of the trials after the opening, to leave Optuna the rest.
    sizes = portfolio.other_sizes(space)
    sizes = [policy for n, policy in enumerate(sizes, 1) if len(opening) + 3 * n <= wanted]
    early = 2 if space.is_large else len(opening)  # a large table's models need a small subset
    for policy in opening[:early] + sizes + opening[early:]:
        runner.offer(policy, "portfolio")

    bases = [policy for policy in opening if space.has_settings_to_search(policy.sampler)]
    study, turns = Study(problem, "samplers", bases, len(finished.trials)), cycle(_turns(space))
    while bases and runner.is_open:
        proposed = study.propose(finished.trials, runner.accepts, next(turns))
        proposed = proposed or study.propose(finished.trials, runner.accepts)
        if proposed is None:
            break
        runner.offer(proposed, "optuna")
    runner.finish()


def _trials_wanted(problem: Problem, opening: int) -> float:
    """Share `n_trials` out: this stage gets its opening, and half of the rest."""
    total, space = problem.settings.n_trials, problem.space
    if total is None:
        return math.inf
    for_models = max(total - opening, 0) // 2
    if not any(map(space.has_settings_to_search, space.classifiers)):
        for_models = min(for_models, len(space.classifiers) - 1)
    return total - for_models


def _turns(space: SearchSpace) -> list[str | None]:
    """Name the sampler of each proposal in turn. With None, Optuna chooses the sampler too.

    Left alone, it would settle on one sampler, and leave clusters, bins or epsilon unexplored.
    """
    searched = [name for name in space.samplers if space.has_settings_to_search(name)]
    cssmc = [name for name in searched if name == "cssmc"]
    entropy = [name for name in ("entropy_under", "entropy_over") if name in searched]
    return [*cssmc, *entropy[:1], None]
