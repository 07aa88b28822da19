"""What workers run. Each task takes the folds and a policy first, and its seconds last."""

import importlib
import time
import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeVar

import numpy as np
from lightgbm.basic import LightGBMError

from rarelab.columns.rows import Rows
from rarelab.errors import first_line
from rarelab.evaluation import candidates, diagnostics
from rarelab.evaluation.candidates import MOST_CANDIDATES, Candidate
from rarelab.evaluation.dependence import Dependence, partial_dependence
from rarelab.measures.curve import f1_of_flags
from rarelab.plan.splitting.splitter import Split
from rarelab.runtime.predictor import Predictor
from rarelab.samplers.subsets import subset_measures
from rarelab.training.fit import FoldFit, draw, fit_fold, fit_policy, stored_bytes
from rarelab.training.folds import FoldSet
from rarelab.training.policy import Policy
from rarelab.training.quick import quick_fold
from rarelab.training.reduced import for_sampler

# What libraries raise when a policy does not suit the data. Anything else is a bug of ours.
TRIAL_ERRORS = (LightGBMError, ValueError, RuntimeError, ArithmeticError, MemoryError)
CandidateMode = Literal["quick", "best", "all", "none"]
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    """What a job gives instead of its result."""

    reason: str


@dataclass(frozen=True)
class FoldResult:
    """`facts` are logged beside the fold's scores. No model comes back: winners are refitted.

    `probability` is for all of the fold's held-out rows, or else for those of `sample`.
    """

    probability: np.ndarray
    facts: dict[str, float]
    rounds: int | None = None
    cut_short: bool = False
    subset: dict[str, float] = field(default_factory=dict)
    candidates: list[Candidate] = field(default_factory=list)
    candidate_seconds: float = 0.0
    sample: Rows | None = None

    @property
    def seconds(self) -> float:
        return self.facts["fit_seconds"] + self.candidate_seconds


def task(function: Callable[P, T]) -> Callable[P, T | Failure]:
    """Let a function give a `Failure` where a policy does not suit the data."""

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T | Failure:
        try:
            with warnings.catch_warnings(action="ignore"):  # convergence: the scores tell more
                return function(*args, **kwargs)
        except TRIAL_ERRORS as error:
            return Failure(f"{type(error).__name__}: {first_line(error)}")

    return guarded


@task
def score_fold(
    folds: FoldSet,
    policy: Policy,
    index: int,
    rounds: int | None,
    mode: CandidateMode,
    is_quick: bool,
    seconds: float,
) -> FoldResult:
    """Fit and score one fold. The first also measures the subset and its candidates."""
    if module := folds.kinds.classifiers[policy.classifier].module:
        importlib.import_module(module)  # before the clock starts: it is no cost of the policy
    started, whole = time.monotonic(), folds.of_class(policy.of_class).fold(index)
    if policy.is_multiclass:
        fit = fit_fold(whole, policy, rounds, started + seconds)
        facts = _costs(fit, time.monotonic() - started)
        return FoldResult(fit.probability.astype(np.float32), facts, fit.rounds, fit.cut_short)
    fold = for_sampler(quick_fold(whole) if is_quick else whole, policy)
    resample = draw(fold, policy)
    fit = fit_policy(fold, policy, resample, rounds, started + seconds)
    fitted = time.monotonic()
    facts = {"f1_at_half": f1_of_flags(fold.valid.y, fit.flagged, fold.valid.weights)}
    facts |= _costs(fit, fitted - started)
    subset = subset_measures(fold.population, resample) if index == 0 else {}
    drawn, most = [], None if mode == "all" else MOST_CANDIDATES
    if index == 0 and resample.candidates and mode in ("quick", "all"):
        deadline = time.monotonic() + seconds
        own = for_sampler(quick_fold(whole), policy) if mode == "quick" else fold
        drawn = candidates.score_candidates(own, policy, resample, most, mode == "quick", deadline)
    elif index == 0:
        drawn = candidates.measure_candidates(fold.population, policy, resample, most)
    return FoldResult(
        fit.probability.astype(np.float32),
        facts,
        fit.rounds,
        fit.cut_short,
        subset,
        drawn,
        time.monotonic() - fitted if drawn else 0.0,
        fold.valid.without_values() if is_quick else None,
    )


def _costs(fit: FoldFit, seconds: float) -> dict[str, float]:
    return {
        "train_rows": fit.train_rows,
        "fit_seconds": seconds,
        "scoring_ms": 1e6 * fit.scoring_seconds / len(fit.probability),
        "model_kb": stored_bytes(fit.fits) / 1e3,
    }


def fit_on_rows(
    folds: FoldSet,
    policy: Policy,
    rounds: int | None,
    train: Rows,
    scored: Rows | None,
    key: Hashable,
    seconds: float,
) -> FoldFit:
    """Fit on any rows, and score others, whose labels it does not use.

    `rounds` are those that suited a fold. Fits with the same `key` share their work on `train`.
    """
    deadline, folds = time.monotonic() + seconds, folds.of_class(policy.of_class)
    fold = folds.fold_of(train, scored or train.take(np.arange(0)), key)
    shape = Rows(train.values, fold.population.y).shape()
    scaled = round((rounds or 1) * policy.rounds_factor(folds.shape, shape))
    return fit_fold(fold, policy, max(scaled, 1), deadline)


@task
def fit_rows(*arguments: Any) -> FoldFit:
    """Make `fit_on_rows` a task."""
    return fit_on_rows(*arguments)


def fit_split(
    folds: FoldSet,
    policy: Policy,
    rounds: int | None,
    rows: Rows,
    split: Split,
    key: Hashable,
    seconds: float,
) -> FoldFit | Failure:
    """Fit on one side of a split of any rows, and score the other side."""
    train, held_out = rows.take(split.train), rows.take(split.held_out)
    return fit_rows(folds, policy, rounds, train, held_out, key, seconds)


@task
def score_own_candidates(
    folds: FoldSet, policy: Policy, index: int, seconds: float
) -> list[Candidate]:
    deadline = time.monotonic() + seconds
    fold = for_sampler(folds.of_class(policy.of_class).fold(index), policy)
    return candidates.score_candidates(
        fold, policy, draw(fold, policy), MOST_CANDIDATES, False, deadline
    )


@task
def resampling_plot(
    folds: FoldSet, policy: Policy, seconds: float
) -> diagnostics.ResamplingPlotData:
    return diagnostics.resampling_plot_data(for_sampler(folds.fold(0), policy), policy)


@task
def explain(
    folds: FoldSet, policy: Policy, model: Predictor, sample: Rows, traces: bool, seconds: float
) -> tuple[dict[str, float], list[Dependence]]:
    """Find each column's importance and, if it `traces`, the first few's partial dependence."""
    started = time.monotonic()
    importance = diagnostics.importance(model, sample.values, started + seconds / 2)
    if not traces:
        return importance, []
    return importance, partial_dependence(model, sample, importance, started + seconds)


def score_rows(
    folds: FoldSet, policy: Policy, model: Predictor, values: np.ndarray, seconds: float
) -> np.ndarray:
    return model.member_scores(values)[0]
