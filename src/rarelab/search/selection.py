"""From many trials to a champion, a baseline and a blend.

The top of a long search is partly luck. So the finalists are scored again on fresh folds, and
among those that PR-AUC cannot tell apart, the one of least log loss wins.
"""

from collections import deque
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from statistics import fmean

import numpy as np

from rarelab.errors import InputError
from rarelab.evaluation.metrics import fold_scores
from rarelab.evaluation.verdict import Difference
from rarelab.scheduling import tasks
from rarelab.scheduling.scheduler import Failure, Job, Scheduler
from rarelab.scheduling.tasks import FoldResult
from rarelab.search.costs import Costs, fold_seconds
from rarelab.search.problem import Problem
from rarelab.search.trial import History, Trial, ranked
from rarelab.training.ensemble import HeldOut, choose_blend, log_loss

_FINALISTS = 5
_BLEND_POOL = 24
_MOST_MEMBERS = 8
_FEW_POSITIVES = 200
_LEVEL = 0.8

Members = list[tuple[Trial, float]]  # each with its weight


@dataclass(frozen=True)
class Selection:
    """`scores` holds the finalists' metric on all their folds, by trial number."""

    winner: Trial
    baseline: Trial | None
    resampled: Trial | None
    difference: Difference | None
    scores: dict[int, list[float]]
    members: dict[str, Members]
    log_losses: dict[int, float] = field(default_factory=dict)


class Selector:
    def __init__(self, problem: Problem, history: History, scheduler: Scheduler) -> None:
        self._problem, self._history, self._scheduler = problem, history, scheduler
        self._costs, self._budget, self._folds = Costs(problem), scheduler.budget, problem.folds
        self._losses: dict[tuple[int, int], float] = {}

    def eligible(self) -> list[Trial]:
        """Best first. A baseline outside the user's space is for comparison only."""
        return [t for t in self._history.complete if self._problem.space.allows(t.policy)]

    def essential(self) -> list[Trial]:
        """The leader, and the best trial on each side of the verdict."""
        complete = self._history.complete
        sides = [
            [t for t in complete if t.policy.sampler == "none"],
            [t for t in complete if t.policy.resamples],
        ]
        return _distinct([trial for group in (self.eligible(), *sides) for trial in group[:1]])

    def varied(self) -> list[Trial]:
        """Each classifier's best, and then the rest."""
        eligible = self.eligible()
        bests = {trial.policy.classifier: trial for trial in reversed(eligible)}
        return _distinct([t for t in eligible if bests[t.policy.classifier] is t] + eligible)

    def seconds_wanted(self) -> float:
        """For the whole phase."""
        unscored = [t for t in self.essential() if t.number not in self._history.held_out]
        again = sum(trial.outcome.seconds for trial in unscored) / self._scheduler.slots
        is_few = self._problem.data.train.y.sum() < _FEW_POSITIVES
        share = self._budget.share("select with few positives" if is_few else "select")
        one_repeat = self._repeat_seconds(self._finalists(share))
        repeats = len(self._fresh_repeats())
        return again + (min(repeats, share // one_repeat) * one_repeat if one_repeat else 0)

    def select(self, final_seconds: float) -> Selection:
        """`final_seconds` is what all workers together will have for the blend's members."""
        if not self.eligible():
            raise InputError(self._why_no_winner())
        history, metric = self._history, self._problem.metric.name
        wanted = self.essential() + (
            [] if self._budget.is_limited else self.varied()[:_MOST_MEMBERS]
        )
        unscored = [trial for trial in _distinct(wanted) if trial.number not in history.held_out]
        self._score(unscored, list(self._folds.shared), fresh=False)
        contenders = [trial for trial in history.complete if trial.number in history.held_out]
        scores = {trial.number: trial.outcome.per_fold(metric) for trial in contenders}
        finalists = [t for t in self._finalists(self._budget.left("select")) if t in contenders]
        for indices in self._fresh_repeats() if finalists else []:
            if self._repeat_seconds(finalists) > 1.2 * self._budget.left("select"):
                break
            if not self._score(finalists, indices, fresh=True):
                break
            contenders = finalists
            for trial in finalists:
                scores[trial.number] += self._metric_on(trial, indices)
        contenders.sort(key=lambda trial: -fmean(scores[trial.number]))
        return self._selection(
            contenders, {t.number: scores[t.number] for t in contenders}, final_seconds
        )

    def _selection(
        self, contenders: list[Trial], scores: dict[int, list[float]], seconds: float
    ) -> Selection:
        allowed = [trial for trial in contenders if self._problem.space.allows(trial.policy)]
        if not allowed:
            raise InputError("The best trial could not be fitted again. Raise --time-budget.")
        losses = {t.number: self._log_loss(t, len(scores[t.number])) for t in contenders}
        level = [t for t in allowed if self._is_level(scores[t.number], scores[allowed[0].number])]
        winner = min(level, key=lambda trial: losses[trial.number], default=allowed[0])
        baseline = next((trial for trial in contenders if trial.policy.sampler == "none"), None)
        resampled = next((trial for trial in contenders if trial.policy.resamples), None)
        difference = None
        if baseline and resampled:
            sides = scores[resampled.number], scores[baseline.number]
            difference = Difference.paired(*sides, self._folds.held_out_ratio)
        tested = winner if winner.policy.sampler == "none" else baseline
        members = {"winner": [(winner, 1.0)]} | ({"baseline": [(tested, 1.0)]} if tested else {})
        if self._problem.settings.blend:
            spent = self._costs.tested(tested) if tested and tested is not winner else 0
            members["blend"] = self._blend(winner, seconds - spent)
        pruned = (
            t for t in ranked(self._history.trials, self._history.metric) if t.policy.resamples
        )
        return Selection(
            winner, baseline, resampled or next(pruned, None), difference, scores, members, losses
        )

    def _is_level(self, scores: list[float], best: list[float]) -> bool:
        """PR-AUC hangs on the few highest-ranked rows. Other metrics decide alone."""
        if self._history.metric != "pr_auc":
            return False
        return Difference.paired(scores, best, self._folds.held_out_ratio, _LEVEL).high >= 0

    def _log_loss(self, trial: Trial, count: int) -> float:
        """On its first `count` folds, once calibrated."""
        if (key := (trial.number, count)) not in self._losses:
            splits = self._folds.splits[:count]
            held_out = HeldOut.of(self._folds.rows, [split.held_out for split in splits])
            probability = held_out.calibrated(
                np.hstack(self._history.held_out[trial.number][:count])
            )[1]
            self._losses[key] = log_loss(held_out.rows, probability)
        return self._losses[key]

    def _fresh_repeats(self) -> list[list[int]]:
        by_repeat = groupby(self._folds.fresh, lambda index: self._folds.splits[index].repeat)
        return [list(indices) for _, indices in by_repeat]

    def _repeat_seconds(self, trials: list[Trial]) -> float:
        folds = len(next(iter(self._fresh_repeats()), []))
        return folds * sum(map(fold_seconds, trials)) / self._scheduler.slots

    def _finalists(self, seconds: float) -> list[Trial]:
        """As many as one more repeat has time for; none if that leaves out an essential one."""
        essential = self.essential()
        scored = [trial for trial in self.eligible() if trial.number in self._history.held_out]
        steadiest = sorted(scored, key=lambda t: self._log_loss(t, self._folds.n_shared))
        essential = _distinct(essential + steadiest[:1])
        finalists = _distinct(essential + steadiest[:2] + self.eligible())[:_FINALISTS]
        while finalists and self._repeat_seconds(finalists) > seconds:
            finalists.pop()
        return finalists if len(finalists) >= max(len(essential), 2) else []

    def _score(self, trials: list[Trial], indices: list[int], fresh: bool) -> bool:
        """Add held-out probabilities. On `fresh` folds the rounds are fixed, so that those rows
        choose nothing, and either every trial gets them or none does."""
        results: dict[tuple[int, int], FoldResult | Failure] = {}

        def seconds() -> float:
            return self._budget.left("select") + self._budget.share("late") if fresh else np.inf

        jobs = deque(
            Job(
                tasks.score_fold,
                (
                    trial.policy,
                    index,
                    trial.outcome.rounds if fresh or trial.outcome.reason else None,
                    "none",
                ),
                partial(results.__setitem__, (trial.number, index)),
                seconds,
            )
            for trial in trials
            for index in indices
        )
        self._scheduler.run_queue(jobs)
        good = {
            k: v.probability
            for k, v in results.items()
            if isinstance(v, FoldResult) and not v.cut_short
        }
        is_whole = len(good) == len(results)
        for trial in trials if is_whole or not fresh else []:
            if all((trial.number, index) in good for index in indices):
                own = self._history.held_out.setdefault(trial.number, [])
                own += [good[trial.number, index] for index in indices]
        return is_whole

    def _metric_on(self, trial: Trial, indices: list[int]) -> list[float]:
        rows = [self._folds.held_out[index] for index in indices]
        own = [self._history.held_out[trial.number][index] for index in indices]
        found = fold_scores(rows, own, [0] * len(indices), self._problem.metric)
        return [fold[self._problem.metric.name] for fold in found]

    def _blend(self, winner: Trial, seconds: float) -> Members:
        """Over every complete trial, short of the worst in a long search."""
        folds, probabilities = self._folds, self._history.held_out
        pool = [t for t in _distinct([winner, *self.varied()]) if t.number in probabilities][
            :_BLEND_POOL
        ]
        if len(pool) == 1:
            return [(winner, 1.0)]
        held_out = HeldOut.of(folds.rows, [folds.splits[index].held_out for index in folds.shared])
        scores = [
            held_out.calibrated(np.hstack(probabilities[t.number][: folds.n_shared]))[1]
            for t in pool
        ]
        costs = np.array(
            [0, *(self._costs.tested(t) + self._costs.registered(t) for t in pool[1:])]
        )
        spare = seconds - self._costs.tested(winner) - self._costs.registered(winner)

        def affordable(members: np.ndarray) -> bool:
            return members.sum() <= _MOST_MEMBERS and costs @ members <= max(spare, 0)

        weights = choose_blend(held_out, np.array(scores), self._problem.metric, affordable)
        return [
            (trial, float(weight)) for trial, weight in zip(pool, weights, strict=True) if weight
        ]

    def _why_no_winner(self) -> str:
        unfinished = [t for t in self._history.trials if t.outcome.state != "complete"]
        causes = sorted({f"{trial.policy.name}: {trial.outcome.reason}" for trial in unfinished})
        listed = "".join(f"\n  {cause}" for cause in causes[:10])
        return (
            f"No trial of the chosen samplers finished, so nothing is registered.{listed}\n"
            "Choose other --samplers or --classifiers, or raise --time-budget."
        )


def _distinct(trials: list[Trial]) -> list[Trial]:
    return list({trial.number: trial for trial in trials}.values())
