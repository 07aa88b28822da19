"""Fitting one policy on one fold: resample, encode, fit, and correct for the resampling."""

import math
import time
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, cast

import lightgbm
import numpy as np

from rarelab.classifiers.base import FitInput, FittedModel, Matrix
from rarelab.classifiers.lightgbm import shared_bins
from rarelab.classifiers.weights import weights_for_bootstrap, with_milder_imbalance
from rarelab.columns.rows import Rows
from rarelab.runtime.features import classifier_input
from rarelab.runtime.fits import Fit, Inputs
from rarelab.runtime.scorers import Scorer, as_probability, sigmoid
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Population
from rarelab.samplers.view import evenly_spaced
from rarelab.threads import allowed_threads
from rarelab.training.calibration import CalibratedLoss, prior_correction
from rarelab.training.folds import Fold
from rarelab.training.inputs import INPUT_SETTINGS, categorical, directions, learn_inputs
from rarelab.training.missing import typical_values, values_to_fill
from rarelab.training.policy import Policy
from rarelab.training.reduced import for_sampler

_EVAL_ROWS_A_CLASS = 8_000
_CHUNK_ROWS = 20_000
_NOTABLE_ODDS_FACTOR = 1.2
_NOT_THE_LIBRARYS = (*INPUT_SETTINGS, "rounds")


@dataclass(frozen=True)
class FoldFit:
    """One fit for each draw. `probability` is for the validation rows, on the true base rate.

    `flagged` marks the rows above 0.5 before that correction, as papers on resampling count.
    `scoring_seconds` is what the stored fits need for as many rows. `table_rows` counts the rows
    before resampling, and `train_rows` after.
    """

    fits: list[Fit]
    sampler: dict[str, Any]
    probability: np.ndarray
    flagged: np.ndarray
    train_rows: int
    rounds: int | None
    scoring_seconds: float
    table_rows: int
    cut_short: bool


@dataclass(frozen=True)
class _Draw:
    """A classifier that has learnt from one draw. `log_odds` is uncorrected."""

    fit: Fit
    classifier: FittedModel
    log_odds: Scorer


def draw(fold: Fold, policy: Policy, number: int = 0) -> Resample:
    """The same fold, policy and number give the same rows in any process."""
    kind = fold.kinds.samplers[policy.sampler]
    return kind.resample(fold.population, policy.sampler_params, _rng(fold, number))


def fit_fold(
    fold: Fold, policy: Policy, rounds: int | None = None, deadline: float = math.inf
) -> FoldFit:
    """Draw the policy's rows, and fit it on them. One of all classes keeps every row."""
    if not policy.is_multiclass:
        fold = for_sampler(fold, policy)
        return fit_policy(fold, policy, draw(fold, policy), rounds, deadline)
    inputs = learn_inputs(fold, policy, fold.table_rows)
    drawn = _fit_draw(fold, policy, None, inputs, rounds, 0, deadline)
    return _scored(fold, [drawn], {}, fold.table_rows)


def fit_policy(
    fold: Fold,
    policy: Policy,
    first: Resample,
    rounds: int | None = None,
    deadline: float = math.inf,
) -> FoldFit:
    """With `rounds`, an iterative model runs that long and never sees the validation rows."""
    sampler, population = fold.kinds.samplers[policy.sampler], fold.population
    draws, resample = policy.draws, first
    rounds = policy.classifier_params.get("rounds", rounds)
    drawn: list[_Draw] = []
    inputs = learn_inputs(fold, policy, len(first.kept) + len(population.rows(1 - first.label)))
    hardness = np.zeros(len(population.rows(first.label)))
    for number in range(draws):
        if number and sampler.follow_up:
            latest = drawn[-1].log_odds(population.columns.values[population.rows(first.label)])
            hardness += sigmoid(-latest if first.label else latest)
            params, rng = policy.sampler_params, _rng(fold, number)
            resample = sampler.follow_up(population, params, rng, hardness / number, number / draws)
        elif number:
            resample = draw(fold, policy, number)
        own_deadline = deadline - (deadline - time.monotonic()) * (1 - 1 / (draws - number))
        limit = deadline if math.isinf(deadline) else own_deadline
        drawn.append(_fit_draw(fold, policy, resample, inputs, rounds, number, limit))
    return _scored(fold, drawn, _fitted_sampler(first, fold), first.size(population))


def _scored(fold: Fold, drawn: list[_Draw], sampler: dict[str, Any], train_rows: int) -> FoldFit:
    """Score the fold's validation rows with the classifiers of some draws."""
    started = time.monotonic()
    log_odds = np.array([one.log_odds(fold.valid.values) for one in drawn])
    scoring_seconds = (time.monotonic() - started) * drawn[0].classifier.serving_slowdown
    corrected = [scores + one.fit["shift"] for scores, one in zip(log_odds, drawn, strict=True)]
    probability = np.mean([*map(as_probability, corrected)], axis=0)
    if not np.isfinite(probability).all():
        raise FloatingPointError("the classifier diverged, and gave scores that are not numbers")
    fitted_rounds = [one.classifier.rounds for one in drawn if one.classifier.rounds]
    return FoldFit(
        fits=[one.fit for one in drawn],
        sampler=sampler,
        probability=probability,
        flagged=sigmoid(log_odds).mean(axis=0) >= 0.5,
        train_rows=train_rows,
        rounds=round(np.mean(fitted_rounds)) if fitted_rounds else None,
        scoring_seconds=scoring_seconds,
        table_rows=fold.table_rows,
        cut_short=any(one.classifier.cut_short for one in drawn),
    )


def _rng(fold: Fold, number: int) -> np.random.Generator:
    return np.random.default_rng([fold.population.seed, fold.index, number])


def _training_set(
    fold: Fold, policy: Policy, resample: Resample | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None, lightgbm.Dataset | None]:
    """Return a draw's values, labels and weights, and its part of any bins that the fold shares."""
    population, columns = fold.population, fold.population.columns
    if not resample:
        return columns.values, population.y, fold.fit_weights, None
    drawn = resample.weighted_rows(population, fold.fit_weights) if population.is_quick else None
    if drawn is None:
        return *resample.training_set(population, fold.fit_weights), None
    (rows, weights), bins = drawn, policy.classifier_params["max_bin"]
    whole = population.shared(
        ("binned", bins),
        lambda: shared_bins(columns.values, population.y, columns.categorical, bins),
    )
    part = whole.subset(rows.tolist()).construct()
    return columns.values.take(rows, axis=0), population.y[rows], weights, part


def _fit_draw(
    fold: Fold,
    policy: Policy,
    resample: Resample | None,
    inputs: Inputs,
    rounds: int | None,
    number: int,
    deadline: float,
) -> _Draw:
    population = fold.population
    values, y, weights, binned_rows = _training_set(fold, policy, resample)
    kind = fold.kinds.classifiers[policy.classifier]
    if kind.bootstraps:
        weights = weights_for_bootstrap(y, weights)
    if kind.needs_mild_imbalance and fold.inclusion and weights is not None:
        weights = with_milder_imbalance(y, weights)
    if not binned_rows:  # shared bins have the cells as they are
        typical = population.shared("typical values", lambda: typical_values(population.columns))
        typical = values_to_fill(values, typical, fold.missing_codes)
        inputs = inputs | {"typical": typical, "missing_codes": fold.missing_codes}
    corrections = prior_correction(fold.class_totals, np.bincount(y, weights))
    odds_factors = corrections[0] / corrections  # by which training has raised each class's odds
    train, eval_set, eval_loss = Matrix(classifier_input(values, inputs), y, weights), None, None
    if len(fold.valid) and not rounds:
        eval_set = _eval_set(fold.valid, odds_factors)
        eval_set = replace(eval_set, X=classifier_input(eval_set.X, inputs))
        has_sampler = policy.sampler != "none"
        if resample and has_sampler and _inflates_minority(resample, population, odds_factors[1]):
            assert eval_set.weights is not None
            true_weights = eval_set.weights / odds_factors[eval_set.y]
            eval_loss = CalibratedLoss(eval_set.y, true_weights)
    seed = (population.seed + 101 * fold.index + number) % 2**31
    mean_sampling_weight = float(weights.mean()) if fold.inclusion and weights is not None else 1.0
    given = FitInput(
        train,
        categorical(fold, inputs, train.X.shape[1]),
        eval_set,
        rounds,
        seed,
        allowed_threads(),
        deadline,
        max(mean_sampling_weight, 1),
        directions(fold, inputs, train.X.shape[1]),
        binned_rows,
        eval_loss,
    )
    params = {k: v for k, v in policy.classifier_params.items() if k not in _NOT_THE_LIBRARYS}
    fitted = kind.fit(given, params)
    shift = -np.log(odds_factors) if policy.is_multiclass else -math.log(odds_factors[1])

    def log_odds(rows: np.ndarray) -> np.ndarray:
        chunks = [rows[start : start + _CHUNK_ROWS] for start in range(0, len(rows), _CHUNK_ROWS)]
        scores = (fitted.log_odds(classifier_input(chunk, inputs)) for chunk in chunks)
        return np.concatenate([np.empty((0, *np.shape(shift))), *scores])

    fit = cast(Fit, {"classifier": fitted.stored, **fold.encodings, **inputs, "shift": shift})
    return _Draw(fit, fitted, log_odds)


def _inflates_minority(resample: Resample, population: Population, odds_factor: float) -> bool:
    """Tell whether a sampler has moved the classes' odds by adding rows or weight to a class."""
    is_moved = not 1 / _NOTABLE_ODDS_FACTOR < odds_factor < _NOTABLE_ODDS_FACTOR
    return is_moved and resample.size(population) >= len(population.y)


def _eval_set(valid: Rows, odds_factors: np.ndarray) -> Matrix:
    """Sample the validation rows, and weight them to the class ratios of the training rows."""
    weights, count = (
        np.ones(len(valid)) if valid.weights is None else valid.weights,
        len(odds_factors),
    )
    rows = np.hstack(
        [evenly_spaced(np.flatnonzero(valid.y == c), _EVAL_ROWS_A_CLASS) for c in range(count)]
    )
    y, weights = valid.y[rows], weights[rows]
    factors = valid.class_totals(count) / np.maximum(np.bincount(y, weights, count), 1e-300)
    return Matrix(valid.values[rows], y, weights * factors[y] * odds_factors[y])


def _fitted_sampler(resample: Resample, fold: Fold) -> dict[str, Any]:
    """What the sampler found, without what takes an entry or a look for every row."""
    left_out = ("cluster_labels", "inclusion_probabilities", "nearest", "reachable")
    return {
        "resampled_class": "positive" if resample.label else "negative",
        "rows_before": len(fold.population.rows(resample.label)),
        "rows_kept": len(resample.kept),
        "rows_made": 0 if resample.synthetic is None else len(resample.synthetic),
        **{k: np.asarray(v).tolist() for k, v in resample.facts.items() if k not in left_out},
    }


def stored_bytes(part: Any) -> int:
    """Estimate the size of a model, or of any part of one."""
    if isinstance(part, dict) or is_dataclass(part):
        part = list((part if isinstance(part, dict) else vars(part)).values())
    if isinstance(part, list | tuple):
        return sum(map(stored_bytes, part))
    return len(part) if isinstance(part, str) else getattr(part, "nbytes", 8)
