"""What the held-out probabilities say of each trial and each blend, on the folds that it has."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from rarelab.evaluation.metrics import fold_scores
from rarelab.evaluation.verdict import Difference
from rarelab.search import choices
from rarelab.search.finished import FinishedTrials, Members, alone, ranked
from rarelab.search.problem import Problem
from rarelab.stored.trial import Trial
from rarelab.training.ensemble import choose_blend, log_loss

_MOST_CONTENDERS = 12


@dataclass(frozen=True)
class BlendLead:
    """The blend less the best single trial: on fresh folds if all its members have those."""

    difference: Difference
    on_fresh_folds: bool
    blend_wins: bool


class Evidence:
    def __init__(self, problem: Problem, finished: FinishedTrials) -> None:
        self._folds, self._metric, self._held_out = problem.folds, problem.metric, finished.held_out
        self._calibrations: dict[tuple[int, int], np.ndarray] = {}

    def scores(self, members: Members, count: int | None = None) -> list[float]:
        """Score one trial or a blend on so many folds, or else on all that its members have."""
        count, name, first = count or self._fold_count(members), self._metric.name, members[0][0]
        known, probabilities = first.outcome.per_fold(name), self._held_out[first.number]
        worst = min(known)  # it stands in where the user's scorer gives no number
        if len(members) > 1:
            ends = np.cumsum([len(rows) for rows in self._folds.held_out[: count - 1]])
            known, probabilities = [], np.split(self._blended(members, count), ends)
        new = slice(len(known), count)
        repeats = [split.repeat for split in self._folds.splits[new]]
        scores = fold_scores(self._folds.held_out[new], probabilities[new], repeats, self._metric)
        return known + [fold[name] if np.isfinite(fold[name]) else worst for fold in scores]

    def cv_score(self, members: Members) -> float:
        """Return the mean score on the shared folds, which compares between searches."""
        return fmean(self.scores(members, self._folds.n_shared))

    def log_loss(self, members: Members, count: int | None = None) -> float:
        count = count or self._fold_count(members)
        return log_loss(self._folds.end_to_end(count).rows, self._blended(members, count))

    def difference(
        self, members: Members, others: Members, first_fold: int = 0, level: float = 0.95
    ) -> Difference:
        ours, theirs = self._paired_scores(members, others, first_fold)
        return Difference.paired(ours, theirs, self._folds.held_out_ratio, level)

    def contenders(self, best_first: list[Trial]) -> list[Trial]:
        """Keep the trials that have the most folds: the finalists, if any had fresh ones."""
        most = max(len(self._held_out[trial.number]) for trial in best_first)
        return [t for t in best_first if len(self._held_out[t.number]) == most][:_MOST_CONTENDERS]

    def best_of(self, best_first: list[Trial]) -> Trial:
        trials = self.contenders(best_first)
        scores = [self.scores(alone(trial)) for trial in trials]
        losses = [self.log_loss(alone(trial)) for trial in trials]
        ratio = self._folds.held_out_ratio
        return trials[choices.choose_single(scores, losses, self._metric.name, ratio)]

    def blend(self, pool: list[Trial]) -> Members:
        """Weigh the trials on the shared folds. Returns those with a weight, the heaviest first."""
        count, pool = self._folds.n_shared, ranked(pool, self._metric.name)
        probabilities = np.array([self._calibrated(trial, count) for trial in pool])
        metric = "pr_auc" if self._metric.scorer else self._metric.name  # it may take no weights
        weights = choose_blend(self._folds.end_to_end(count), probabilities, metric)
        heaviest_first = np.argsort(-weights, kind="stable")
        return [(pool[place], float(weights[place])) for place in heaviest_first if weights[place]]

    def blend_lead(self, blend: Members, single: Members) -> BlendLead:
        count = self._fold_count(blend + single)
        first_fold = self._folds.n_shared if count > self._folds.n_shared + 1 else 0
        is_as_good = choices.single_is_as_good(
            self._paired_scores(single, blend, first_fold),
            (self.log_loss(single, count), self.log_loss(blend, count)),
            self._metric.name,
            self._folds.held_out_ratio,
        )
        return BlendLead(self.difference(blend, single, first_fold), first_fold > 0, not is_as_good)

    def _paired_scores(
        self, members: Members, others: Members, first_fold: int
    ) -> tuple[list[float], list[float]]:
        common = slice(first_fold, self._fold_count(members + others))
        return self.scores(members)[common], self.scores(others)[common]

    def _fold_count(self, members: Members) -> int:
        return min(len(self._held_out[trial.number]) for trial, _ in members)

    def _blended(self, members: Members, count: int) -> np.ndarray:
        return np.sum(
            [weight * self._calibrated(trial, count) for trial, weight in members], axis=0
        )

    def _calibrated(self, trial: Trial, count: int) -> np.ndarray:
        if (key := (trial.number, count)) not in self._calibrations:
            scores = np.hstack(self._held_out[trial.number][:count])
            self._calibrations[key] = self._folds.end_to_end(count).calibrated(scores)[1]
        return self._calibrations[key]
