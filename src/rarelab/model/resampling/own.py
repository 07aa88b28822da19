"""RareLab's own samplers, and the two baselines that keep every row."""

from dataclasses import replace

import numpy as np

from rarelab.model.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.model.resampling.base import (
    Resample,
    SamplerKind,
    classes,
    oversampled_size,
    oversampling_space,
    undersampled_size,
    undersampling_space,
    untouched,
)
from rarelab.samplers.base import RowSampler
from rarelab.samplers.cssmc import ALLOCATIONS, CSSMC
from rarelab.samplers.entropy import ESTIMATORS, EntropyOverSampler, EntropyUnderSampler
from rarelab.samplers.hard_negative import HardNegativeSampler
from rarelab.samplers.population import Population

Rng = np.random.Generator


def _select(sampler: RowSampler, population: Population, params: Params, rng: Rng) -> Resample:
    minority, majority = classes(population)
    if "ratio" in params:
        label, size = minority, oversampled_size(population, params)
    else:
        label, size = majority, undersampled_size(population, params)
    chosen = sampler.select(population, label, size, rng)
    weights = chosen.weights if params.get("weighted") else None
    return Resample(label, chosen.rows, weights, candidates=chosen.candidates, facts=chosen.facts)


def _class_weight(population: Population, params: Params, rng: Rng) -> Resample:
    whole = untouched(population)
    imbalance = len(whole.kept) / len(population.rows(1 - whole.label))
    return replace(whole, weights=np.full(len(whole.kept), imbalance ** -params["balance"]))


def _cssmc(population: Population, params: Params, rng: Rng) -> Resample:
    sampler = CSSMC(
        n_clusters=params["clusters"],
        n_candidates=params["candidates"],
        allocation=params["allocation"],
        refine=params["refine"],
    )
    return _select(sampler, population, params, rng)


def _cssmc_space(shape: Shape) -> Space:
    most_clusters = int(np.clip(np.sqrt(shape.majority) / 4, 2, 40))
    return {
        **undersampling_space(shape, shape.majority / 10),
        "clusters": Interval(2, most_clusters, min(15, most_clusters), least=1),
        "allocation": Choice(ALLOCATIONS),
        "refine": Choice((False, True)),
        "candidates": Interval(10, 10, 10, least=1, most=200),
    }


def _entropy(population: Population, params: Params, rng: Rng) -> Resample:
    method = EntropyOverSampler if "ratio" in params else EntropyUnderSampler
    # A nearest-neighbour estimate costs as much as hundreds of histogram ones.
    draws = params["candidates"] // (3 if params["estimator"] == "knn" else 1) or 1
    sampler = method(
        params["bins"], params["epsilon"], draws, params["estimator"], refine=params["refine"]
    )
    return _select(sampler, population, params, rng)


def _entropy_space(shape: Shape) -> Space:
    most_bins = int(np.clip(2 * np.sqrt(shape.minority), 5, 50))
    return {
        "bins": Interval(4, most_bins, min(10, most_bins), least=2, most=1_000),
        # The entropy is a sum over columns, so its gaps grow with their number.
        "epsilon": Interval(0.002, max(0.05 * shape.width, 0.1), 0.01, least=0),
        "estimator": Choice(ESTIMATORS),
        "refine": Choice((False, True)),
        "candidates": Interval(30, 30, 30, least=1, most=500),
    }


NONE = SamplerKind(lambda population, params, rng: untouched(population), by_default=True)
CLASS_WEIGHT = SamplerKind(
    _class_weight,
    lambda shape: {"balance": Interval(0.2, 1.0, 1.0, log=False, most=1)},
    by_default=True,
)
CSSMC_KIND = SamplerKind(_cssmc, _cssmc_space, by_default=True)
ENTROPY_UNDER = SamplerKind(
    _entropy,
    lambda shape: undersampling_space(shape, shape.minority) | _entropy_space(shape),
    by_default=True,
)
ENTROPY_OVER = SamplerKind(
    _entropy, lambda shape: oversampling_space(shape) | _entropy_space(shape), by_default=True
)
HARD_NEGATIVE = SamplerKind(
    lambda population, params, rng: _select(HardNegativeSampler(), population, params, rng),
    lambda shape: undersampling_space(
        shape, max(min(15 * shape.minority, shape.majority / 3), shape.majority / 50), weighted=True
    ),
    by_default=True,
)
