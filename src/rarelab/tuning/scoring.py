"""Scoring a policy: folds and a task in, a frozen result out, the same in any process."""

import math
import time
import warnings
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from statistics import fmean, median

import numpy as np
from lightgbm.basic import LightGBMError

from rarelab.errors import first_line
from rarelab.model.curve import SCORES, Curve, f1_of_flags, measure
from rarelab.model.fit import Effort, FoldFit, draw, fit_fold, fit_resamples
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Candidate, Outcome, Policy, TrialState
from rarelab.model.resampling import subset_measures
from rarelab.model.resampling.base import Resample
from rarelab.tuning.workers.base import WorkerLost, Workers

# What libraries raise when a policy does not suit the data. Anything else is a bug of ours.
TRIAL_ERRORS = (LightGBMError, ValueError, RuntimeError, ArithmeticError, MemoryError)
CUT_SHORT = "its training was cut short by the time budget"


@dataclass(frozen=True)
class Bar:
    """The leader's scores, fold by fold, which a trial must stay near to go on.

    A trial whose remaining folds would take over `costly_seconds` must be ahead instead.
    A `lenient` bar objects only to a trial that is both costly and clearly behind.
    """

    leader: list[dict[str, float]]
    metric: str
    tolerance: float
    least_folds: int
    costly_seconds: float = math.inf
    lenient: bool = False

    def objection(self, scores: list[float], seconds_to_go: float) -> str:
        done, (gap, margin) = len(scores), self._lead(scores)
        standing = f"{gap:+.3f} against the leader after {done} of {len(self.leader)} folds"
        if gap < (-margin if self.lenient else margin / 2) and seconds_to_go > self.costly_seconds:
            return f"{standing}, with {seconds_to_go:.0f} s to go"
        is_behind = done >= self.least_folds and gap < -margin
        return standing if is_behind and not self.lenient else ""

    def is_cleared_by(self, scores: list[float]) -> bool:
        """A trial far ahead of the leader is worth finishing, however slow."""
        gap, margin = self._lead(scores)
        return gap > 2 * margin

    def _lead(self, scores: list[float]) -> tuple[float, float]:
        """The lead on the same folds, and how much of it may be chance."""
        done = len(scores)
        gap = fmean(scores) - fmean(fold[self.metric] for fold in self.leader[:done])
        return gap, self.tolerance / done**0.5

    @property
    def fold_seconds(self) -> float:
        """The longest that one fold may take: a slow trial must not eat the search."""
        return max(0.7 * self.costly_seconds, 2 * fmean(f["fit_seconds"] for f in self.leader))

    def offsets(self, done: int) -> dict[str, float]:
        return {
            name: fmean(f[name] for f in self.leader) - fmean(f[name] for f in self.leader[:done])
            for name in (*SCORES, "f1_at_half")
        }


@dataclass(frozen=True)
class Task:
    """Short of `seconds`, a task that `must_finish` trains less on each fold; others stop."""

    policy: Policy
    folds: range
    seconds: float = math.inf
    must_finish: bool = False
    bar: Bar | None = None
    rounds: int | None = None
    score_candidates: bool = False


@dataclass(frozen=True)
class Scored:
    outcome: Outcome
    fits: list[FoldFit] = field(default_factory=list)


def score_policy(folds: FoldSet, task: Task) -> Scored:
    started = time.monotonic()
    try:
        with warnings.catch_warnings(action="ignore"):  # convergence: the scores tell more
            scored = _score(folds, task, started + task.seconds)
    except TRIAL_ERRORS as error:
        scored = Scored(Outcome("failed", f"{type(error).__name__}: {first_line(error)}"))
    return replace(scored, outcome=replace(scored.outcome, seconds=time.monotonic() - started))


def collect(workers: Workers, future: Future[Scored], seconds: float) -> Scored:
    """The end of a task that has had its time, whether or not it has come back."""
    if not future.done():
        workers.abandon(future)
        return Scored(Outcome("stopped", "the time budget ran out", seconds=seconds))
    if isinstance(lost := future.exception(), WorkerLost):
        return Scored(Outcome("failed", str(lost), seconds=seconds))
    return future.result()


def _score(folds: FoldSet, task: Task, deadline: float) -> Scored:
    fits: list[FoldFit] = []
    scores: list[float] = []
    state: TrialState = "complete"
    reason, subset, candidates, is_far_ahead = "", {}, [], False
    for index in task.folds:
        now, to_go = time.monotonic(), len(task.folds) - len(fits)
        fold_deadline = deadline
        if task.must_finish or is_far_ahead:
            fold_deadline = now + _training_seconds(deadline - now, to_go, fits)
        elif task.bar:
            fold_deadline = min(deadline, now + task.bar.fold_seconds)
        fold = folds.fold(index)
        fit, resample = fit_fold(fold, task.policy, Effort(fold_deadline, task.rounds))
        if time.monotonic() > deadline and not task.must_finish:
            state, reason = "pruned", "the time budget ran out"
            break
        if time.monotonic() > fold_deadline:
            reason = CUT_SHORT
        fits.append(fit)
        if index == 0:
            subset = subset_measures(fold.population, resample)
            candidates = candidates_of(resample)
            if task.score_candidates and candidates:
                seconds = (deadline - time.monotonic()) / 4
                candidates = score_candidates(folds, task.policy, None, seconds)
        if task.bar and to_go > 1:
            scores.append(measure(fold.valid_y, fit.probability, 0.5)[task.bar.metric])
            is_far_ahead = task.bar.is_cleared_by(scores)
            objection = reason or task.bar.objection(scores, fit.seconds * (to_go - 1))
            if objection and not is_far_ahead:
                state, reason = "pruned", objection
                break
    if not fits:
        return Scored(Outcome("stopped", reason))
    rounds = [fit.rounds for fit in fits if fit.rounds]
    outcome = Outcome(
        state,
        reason,
        [] if task.folds == folds.whole else _fold_metrics(folds, task.folds, fits),
        task.bar.offsets(len(fits)) if task.bar and state == "pruned" else {},
        subset,
        candidates,
        round(median(rounds)) if rounds else None,
    )
    return Scored(outcome, fits if state == "complete" else [])


def _training_seconds(left: float, folds_to_go: int, fits: list[FoldFit]) -> float:
    """The next fold's share of the time, less what predicting takes: on a large table, much.

    Every fold's model predicts twice: its validation rows now, and the test rows at the end.
    """
    predicting = fmean(fit.scoring_seconds for fit in fits) if fits else 0
    share = left / folds_to_go
    return max(share - predicting * (2 + len(fits) / folds_to_go / 2), share / 3)


def _fold_metrics(folds: FoldSet, indices: range, fits: list[FoldFit]) -> list[dict[str, float]]:
    """Each fold's threshold is tuned on the other folds of its repeat, where there are any."""
    by_index = dict(zip(indices, fits, strict=False))
    metrics = []
    for index, fit in by_index.items():
        repeat = folds.splits[index].repeat
        others = [i for i in by_index if i != index and folds.splits[i].repeat == repeat] or [index]
        threshold = Curve.of(
            np.concatenate([folds.held_out_labels(i) for i in others]),
            np.concatenate([by_index[i].probability for i in others]),
        ).best_f1_threshold()
        y = folds.held_out_labels(index)
        metrics.append(
            measure(y, fit.probability, threshold)
            | {"f1_at_half": f1_of_flags(y, fit.flagged)}
            | {"train_rows": fit.train_rows, "fit_seconds": fit.seconds}
        )
    return metrics


def candidates_of(resample: Resample) -> list[Candidate]:
    if not (drawn := resample.candidates):
        return []
    values = enumerate(drawn.values.tolist())
    return [Candidate({drawn.measure: value}, index == drawn.chosen) for index, value in values]


def score_candidates(
    folds: FoldSet, policy: Policy, most: int | None, seconds: float, index: int = 0
) -> list[Candidate]:
    """Train on each subset that the sampler drew on one fold: the chosen one first."""
    effort, fold = Effort(time.monotonic() + seconds), folds.fold(index)
    resample = draw(fold, policy)
    candidates = candidates_of(resample)
    for place in sorted(range(len(candidates)), key=lambda n: not candidates[n].chosen)[:most]:
        assert resample.candidates
        subset = replace(resample, kept=resample.candidates.rows(place))
        with warnings.catch_warnings(action="ignore"):
            probability = fit_resamples(fold, policy, [subset], effort).probability
        if time.monotonic() > effort.deadline:
            break
        curve = Curve.of(fold.valid_y, probability)
        scores = curve.scores(curve.best_f1_threshold())
        candidates[place].values.update({n: float(scores[n]) for n in ("f1", "roc_auc", "pr_auc")})
    return candidates
