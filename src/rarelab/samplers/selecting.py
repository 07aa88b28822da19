"""imbalanced-learn's samplers that select rows. They see the view, and return indices."""

from collections.abc import Callable
from typing import Any

import numpy as np
from imblearn import over_sampling, under_sampling

from rarelab.dimensions import Params
from rarelab.samplers.kind import (
    Resample,
    Rng,
    SamplerKind,
    classes,
    oversampled_size,
    oversampling_space,
    sample_size,
    seed_from,
    undersampled_size,
    undersampling_space,
)
from rarelab.samplers.population import Population


def _kept(sampler: Any, population: Population, label: int, by_distance: bool = True) -> np.ndarray:
    """The positions, within the class `label`, of the rows that `sampler` keeps."""
    size, other = (len(population.rows(name)) for name in (label, 1 - label))
    y = np.repeat([label, 1 - label], [size, other])
    if by_distance:
        sampler.fit_resample(np.vstack([population.points(label), population.points(1 - label)]), y)
    else:
        sampler.fit_resample(np.zeros((len(y), 1)), y)
    return sampler.sample_indices_[sampler.sample_indices_ < size]


def _random_under(population: Population, params: Params, rng: Rng) -> Resample:
    label, size = classes(population)[1], undersampled_size(population, params)
    sampler = under_sampling.RandomUnderSampler(
        sampling_strategy={label: size}, random_state=seed_from(rng)
    )
    weights = np.full(size, population.count(label) / size) if params["weighted"] else None
    return Resample(label, _kept(sampler, population, label, by_distance=False), weights)


def _random_over(population: Population, params: Params, rng: Rng) -> Resample:
    label = classes(population)[0]
    sampler = over_sampling.RandomOverSampler(
        sampling_strategy={label: oversampled_size(population, params)}, random_state=seed_from(rng)
    )
    return Resample(label, _kept(sampler, population, label, by_distance=False))


def _near_miss(population: Population, params: Params, rng: Rng) -> Resample:
    minority, label = classes(population)
    sampler = under_sampling.NearMiss(
        sampling_strategy={label: undersampled_size(population, params)},
        n_neighbors=min(3, len(population.rows(minority))),
    )
    return Resample(label, _kept(sampler, population, label))


def _cleaning(make: Callable[..., Any], passes: int = 1) -> SamplerKind:
    def resample(population: Population, params: Params, rng: Rng) -> Resample:
        label = classes(population)[1]
        sampler = make(sampling_strategy=[label])
        if "random_state" in sampler.get_params():
            sampler.set_params(random_state=population.seed)
        # It has no settings, so one run a fold serves every trial.
        kept = population.shared(make.__name__, lambda: _kept(sampler, population, label))
        if len(kept) == 0:
            raise ValueError("it removed every majority row")
        return Resample(label, kept)

    return SamplerKind(resample, distances=lambda shape: passes * shape.rows**2)


RANDOM_UNDER = SamplerKind(
    _random_under, lambda shape: undersampling_space(shape, shape.minority), by_default=True
)
RANDOM_OVER = SamplerKind(_random_over, oversampling_space)
NEAR_MISS = SamplerKind(
    _near_miss,
    lambda shape: {"sample_size": sample_size(shape, shape.minority)},
    distances=lambda shape: shape.minority * shape.majority,
)
TOMEK = _cleaning(under_sampling.TomekLinks)
ENN = _cleaning(under_sampling.EditedNearestNeighbours)
ONE_SIDED = _cleaning(under_sampling.OneSidedSelection)
NCR = _cleaning(under_sampling.NeighbourhoodCleaningRule)
