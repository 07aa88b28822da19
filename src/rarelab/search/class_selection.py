"""Stage 3 for several classes: choose the members of the stack, and each class's verdict."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from rarelab.errors import InputError
from rarelab.runtime.classes import Stack
from rarelab.scheduling.scheduler import Scheduler
from rarelab.search import choices
from rarelab.search.evidence import Evidence
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import FinishedTrials, Members, alone, without_repeats
from rarelab.search.problem import Problem
from rarelab.search.rescoring import fold_jobs, rescore
from rarelab.search.runner import TrialRunner
from rarelab.search.selection import Selection, why_no_winner
from rarelab.stored.trial import Trial
from rarelab.training.stacking import Stacker

_MOST_MULTICLASS, _MOST_OF_A_CLASS, _MOST_OF_ALL_CLASSES = 10, 8, 40
_LEAST_WEIGHT = 0.04  # a member that has less is not worth its final fit
_MOST_FAMILIES_SHARE = 0.8
_LIKELY_SHARE = 0.6  # of a pool, which gets a weight


def select_members(problem: Problem, runner: TrialRunner, final_fit: FinalFit) -> Selection:
    """Stack the best trials of every part, and keep those that count and that there is time for."""
    finished, scheduler = runner.finished, runner.scheduler
    for part in runner.parts:
        if part.problem.is_needed and not _pool(part):
            raise InputError(why_no_winner(part.finished))
    reserve_for_members(problem, runner, final_fit)
    scheduler.begin("selection")
    by_class = _verdicts(runner, scheduler)

    scheduler.begin("final fit")
    if "strict threshold" not in problem.traits:  # new folds get only what the members leave
        scheduler.reserve("threshold", [])
    trials = [trial for part in runner.parts for trial in _pool(part)]
    roles = _roles(pool := _weighted(trials, _stack(problem, finished, trials)))
    required = [trial for trial, _ in roles["required"]]
    roles["blend"] = [(t, weight) for t, weight in pool if weight >= _LEAST_WEIGHT]
    kept = without_repeats([*required, *final_fit.affordable_members(roles)])
    final_fit.reserve_test(kept)
    return replace(with_members(problem, finished, kept), by_class=by_class)


def with_members(problem: Problem, finished: FinishedTrials, trials: list[Trial]) -> Selection:
    """Make these trials the members, and learn their weights."""
    members, folds = _weighted(trials, stack := _stack(problem, finished, trials)), problem.folds
    scores = [
        problem.metric(rows, stack.probabilities([finished.held_out[t.number][n] for t in trials]))
        for n, rows in enumerate(folds.held_out[: folds.n_shared])
    ]
    return Selection({"winner": members, "blend": members} | _roles(members), fmean(scores))


def reserve_for_members(problem: Problem, runner: TrialRunner, final_fit: FinalFit) -> None:
    """Keep time for the selection and the final fit, as they would be if the trials ended now."""
    if not (scheduler := runner.scheduler).budget.is_limited:
        return
    scheduler.budget.reserve_for_classes(len(problem.folds.classes))
    pools = {part: _pool(part) for part in runner.parts}
    likely = {part: pool[: round(_LIKELY_SHARE * len(pool))] for part, pool in pools.items()}
    together = next((part for part in runner.parts if not part.has_samplers), None)
    trials = [trial for part in runner.parts if part is not together for trial in likely[part]]
    if together:  # the others' final fits must not crowd out its trials
        trials = likely[together] + final_fit.within(trials, 1 - together.problem.share)
    if trials:
        members = [(trial, 1.0) for trial in trials]
        roles = {"single": members[:1], "blend": members}
        # New folds for the stack gain less than another family of multiclass models does.
        if not together or _has_most_families(together) or "strict threshold" in problem.traits:
            roles["winner"] = members
        final_fit.reserve_test(trials)
        final_fit.reserve(roles)


def _has_most_families(part: TrialRunner) -> bool:
    families = {trial.policy.classifier for trial in part.finished.complete}
    return len(families) >= _MOST_FAMILIES_SHARE * len(part.problem.space.classifiers)


def _stack(problem: Problem, finished: FinishedTrials, trials: list[Trial]) -> Stack:
    folds = problem.folds
    scores = [np.concatenate(finished.held_out[t.number][: folds.n_shared]) for t in trials]
    codes = [folds.of_class(trial.policy.of_class).code for trial in trials]
    return Stacker(folds.end_to_end(folds.n_shared), scores, codes).stack


def _pool(part: TrialRunner) -> list[Trial]:
    """List the trials of one part that the stack may use, the most varied first."""
    problem, classes = part.problem, len(part.problem.data.plan.labels)
    allowed = [t for t in part.finished.with_probabilities if problem.space.allows(t.policy)]
    if not problem.settings.blend:
        return allowed[:1]
    # A winner of many tries on few rows is partly lucky, and would get too much weight.
    allowed.sort(key=lambda trial: trial.proposed_by == "optuna" and problem.has_few_positives)
    most = min(_MOST_OF_ALL_CLASSES // (classes - 1), _MOST_OF_A_CLASS)
    return choices.blend_pool(allowed)[: most if part.has_samplers else _MOST_MULTICLASS]


def _weighted(trials: list[Trial], stack: Stack) -> Members:
    """Give each trial its mean coefficient in the classes that it scores, the heaviest first."""
    coefficients = np.array(stack.coefficients)
    weights = [
        max(float(row.mean() if trial.policy.is_multiclass else row.max()), 1e-6)
        for trial, row in zip(trials, coefficients, strict=True)
    ]
    return sorted(zip(trials, weights, strict=True), key=lambda member: -member[1])


def _roles(heaviest_first: Members) -> dict[str, Members]:
    """Require the heaviest member of all classes, or where there is none, that of each class."""
    heaviest = {trial.policy.of_class: trial for trial, _ in reversed(heaviest_first)}
    multiclass = [trial for trial in heaviest.values() if trial.policy.is_multiclass]
    required = [(trial, 1.0) for trial in multiclass or list(heaviest.values())]
    return {"single": required[:1], "required": required}


def _verdicts(runner: TrialRunner, scheduler: Scheduler) -> dict[str, Selection]:
    """Compare each class's best resampling with none, on fresh folds too if there is time.

    One of many classes may seem to gain by luck, so the intervals have Bonferroni's correction.
    """
    parts = [part for part in runner.parts if part.has_samplers]
    pairs = [choices.verdict_pair(part.finished.with_probabilities) for part in parts]
    batches = [
        [job for trial in pair for job in fold_jobs(trial, folds, fixed_rounds=True)]
        for folds in runner.problem.folds.fresh_repeats[:1]
        for pair in filter(None, pairs)
    ]
    rescore(runner.finished, scheduler, scheduler.affordable(batches, "selection"))
    verdicts, level = {}, 1 - 0.05 / len(parts)
    for part, pair in zip(parts, pairs, strict=True):
        evidence = Evidence(part.problem, part.finished)
        difference = pair and evidence.difference(alone(pair[0]), alone(pair[1]), level=level)
        verdicts[str(part.problem.space.of_class)] = Selection({}, 0.0, pair, difference or None)
    return verdicts
