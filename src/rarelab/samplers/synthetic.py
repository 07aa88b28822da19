"""imbalanced-learn's samplers that make new rows.

Only numbers are interpolated. A new row takes its categories and its missing cells from the nearest
real row of its class, so all four samplers work on mixed tables and make only valid rows.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE
from imblearn.under_sampling import ClusterCentroids
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from rarelab.dimensions import Interval, Params, Shape, Space
from rarelab.samplers.kind import (
    Resample,
    Rng,
    SamplerKind,
    classes,
    oversampled_size,
    oversampling_space,
    seed_from,
    undersampled_size,
)
from rarelab.samplers.population import Population
from rarelab.samplers.view import View

_KMEANS_ROUNDS = 30


def _new_rows(sampler: Any, population: Population, label: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that `sampler` makes, and the nearest real row's position within the class."""
    values = population.columns.values
    view = population.unprojected_view()
    points, y = sampler.fit_resample(view.apply(values), population.y)
    points = points[y == label] if isinstance(sampler, ClusterCentroids) else points[len(values) :]
    return as_rows(points, view, values[population.rows(label)])


def as_rows(points: np.ndarray, view: View, real: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Turn points of the view into rows, and find the nearest of the `real` rows to each."""
    if len(points) == 0:
        return real[:0], np.arange(0)
    nearest = pairwise_distances_argmin(points, view.apply(real))
    rows = real[nearest]
    numbers = points[:, : len(view.mean)] * view.scale + view.mean
    low, high = (end.reduce(real[:, view.numeric], axis=0) for end in (np.fmin, np.fmax))
    rows[:, view.numeric] = np.where(
        np.isnan(rows[:, view.numeric]), np.nan, numbers.clip(low, high)
    )
    return rows, nearest


def _interpolating(make: Callable[[int, int], Any], **traits: Any) -> SamplerKind:
    def resample(population: Population, params: Params, rng: Rng) -> Resample:
        label, size = classes(population)[0], oversampled_size(population, params)
        everyone = np.arange(len(population.rows(label)))
        if size == len(everyone):
            return Resample(label, everyone)
        sampler = make(min(params["neighbours"], len(everyone) - 1), min(10, len(population.y) - 1))
        sampler.set_params(sampling_strategy={label: size}, random_state=seed_from(rng))
        rows, nearest = _new_rows(sampler, population, label)
        return Resample(label, everyone, synthetic=rows, facts={"nearest": nearest})

    def space(shape: Shape) -> Space:
        return oversampling_space(shape) | {"neighbours": Interval(2, 10, 5, least=1)}

    return SamplerKind(resample, space, **traits)


def _cluster_centroids(population: Population, params: Params, rng: Rng) -> Resample:
    label = classes(population)[1]
    sampler = ClusterCentroids(
        sampling_strategy={label: undersampled_size(population, params)},
        estimator=KMeans(n_init=1, max_iter=_KMEANS_ROUNDS, random_state=seed_from(rng)),
        voting="soft",
    )
    rows, nearest = _new_rows(sampler, population, label)
    return Resample(label, np.arange(0), synthetic=rows, facts={"nearest": nearest})


def _against_all_rows(shape: Shape) -> float:
    return 2 * shape.minority * shape.rows


SMOTE_KIND = _interpolating(
    lambda k, m: SMOTE(k_neighbors=k),
    by_default=True,
    distances=lambda shape: shape.minority * shape.rows / 4,
)
BORDERLINE_SMOTE = _interpolating(
    lambda k, m: BorderlineSMOTE(k_neighbors=k, m_neighbors=m), distances=_against_all_rows
)
ADASYN_KIND = _interpolating(lambda k, m: ADASYN(n_neighbors=k), distances=_against_all_rows)
CLUSTER_CENTROIDS = SamplerKind(
    _cluster_centroids,
    lambda shape: {
        "sample_size": Interval(
            shape.minority, min(3 * shape.minority, shape.majority), shape.minority, least=1
        )
    },
    distances=lambda shape: 2 * _KMEANS_ROUNDS * shape.minority * shape.majority,
)
