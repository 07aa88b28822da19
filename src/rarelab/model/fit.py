"""Fitting one policy on one fold: resample, encode, fit, and correct for the resampling."""

import math
import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rarelab.model.classifiers import CLASSIFIERS
from rarelab.model.classifiers.base import Lesson, Rows
from rarelab.model.folds import Fold
from rarelab.model.policy import Policy
from rarelab.model.resampled import prior_correction
from rarelab.model.resampling import SAMPLERS
from rarelab.model.resampling.base import Resample
from rarelab.runtime.features import State, dense
from rarelab.runtime.scorers import sigmoid
from rarelab.samplers.view import evenly_spaced
from rarelab.threads import allowed_threads

_WATCHED_ROWS_A_CLASS = 8_000


@dataclass(frozen=True)
class Effort:
    """With `rounds`, an iterative model runs that long and never sees the validation rows."""

    deadline: float = math.inf
    rounds: int | None = None


@dataclass(frozen=True)
class FoldFit:
    """One model for each draw. `probability` is for the validation rows, on the true base rate.

    `flagged` marks the rows above 0.5 before that correction, as papers on resampling count.
    `scoring_seconds` is what the stored models need for as many rows.
    """

    models: list[State]
    sampler: dict[str, Any]
    probability: np.ndarray
    flagged: np.ndarray
    train_rows: int
    rounds: int | None
    seconds: float
    scoring_seconds: float


def draw(fold: Fold, policy: Policy, number: int = 0) -> Resample:
    """The same fold, policy and number give the same rows in any process."""
    rng = np.random.default_rng([fold.population.seed, fold.index, number])
    return SAMPLERS[policy.sampler].resample(fold.population, policy.sampler_params, rng)


def fit_fold(fold: Fold, policy: Policy, effort: Effort) -> tuple[FoldFit, Resample]:
    started = time.monotonic()
    resamples = [draw(fold, policy, n) for n in range(policy.sampler_params.get("draws", 1))]
    fit = fit_resamples(fold, policy, resamples, effort)
    return replace(fit, seconds=time.monotonic() - started), resamples[0]


def fit_resamples(fold: Fold, policy: Policy, resamples: list[Resample], effort: Effort) -> FoldFit:
    kind, population = CLASSIFIERS[policy.classifier], fold.population
    scaling = fold.scaling() if kind.dense else None
    valid = fold.valid if scaling is None else dense(fold.valid, scaling)
    models, log_odds, rounds, scoring_seconds = [], [], [], 0.0
    for number, resample in enumerate(resamples):
        X, y, weights = resample.training_set(population)
        negative, positive = prior_correction(np.bincount(population.y), np.bincount(y, weights))
        lesson = Lesson(
            Rows(X if scaling is None else dense(X, scaling), y, weights),
            fold.train.categorical,
            None
            if effort.rounds or not len(valid)
            else _watch(valid, fold.valid_y, negative / positive),
            effort.rounds,
            (population.seed + 101 * fold.index + number) % 2**31,
            allowed_threads(),
            effort.deadline,
        )
        learnt = kind.fit(lesson, policy.classifier_params)
        models.append(
            {
                "classifier": learnt.state,
                "level_rates": fold.level_rates,
                "scaling": scaling,
                "shift": math.log(positive / negative),
            }
        )
        started = time.monotonic()
        log_odds.append(learnt.log_odds(valid) if len(valid) else np.zeros(0))
        scoring_seconds += (time.monotonic() - started) * learnt.serving_slowdown
        rounds.append(learnt.rounds)
    shifts = np.array([[model["shift"]] for model in models])
    probability = sigmoid(np.array(log_odds) + shifts).mean(axis=0)
    if not np.isfinite(probability).all():
        raise FloatingPointError("the classifier diverged, and gave scores that are not numbers")
    flagged = sigmoid(np.array(log_odds)).mean(axis=0) >= 0.5
    sampler = _fitted_sampler(resamples[0], fold)
    return FoldFit(models, sampler, probability, flagged, len(y), rounds[0], 0.0, scoring_seconds)


def _watch(valid: np.ndarray, y: np.ndarray, positive_weight: float) -> Rows:
    """Validation rows, weighted to the training class ratio so that the two losses compare."""
    classes = [np.flatnonzero(y == label) for label in (0, 1)]
    taken = [evenly_spaced(rows, _WATCHED_ROWS_A_CLASS) for rows in classes]
    weights = np.array([len(classes[0]) / len(taken[0]), len(classes[1]) / len(taken[1])])
    rows = np.concatenate(taken)
    return Rows(valid[rows], y[rows], (weights * [1, positive_weight])[y[rows]])


def _fitted_sampler(resample: Resample, fold: Fold) -> dict[str, Any]:
    """What the sampler found, without the arrays that have an entry for every row."""
    per_row = ("cluster_labels", "inclusion_probabilities", "nearest")
    return {
        "resampled_class": "positive" if resample.label else "negative",
        "rows_before": len(fold.population.rows(resample.label)),
        "rows_kept": len(resample.kept),
        "rows_made": 0 if resample.synthetic is None else len(resample.synthetic),
        **{k: np.asarray(v).tolist() for k, v in resample.facts.items() if k not in per_row},
    }
