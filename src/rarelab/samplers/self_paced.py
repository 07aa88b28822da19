"""The self-paced ensemble of Liu and others (ICDE 2020, arXiv 1909.03500).

Each member gets a majority sample that is spread over bins of hardness, as the members before it
measure it. At first every bin brings the same total hardness; in the end, equally many rows.
"""

import numpy as np

from rarelab.dimensions import Interval, Params, Shape, Space
from rarelab.samplers.allocation import quotas
from rarelab.samplers.hard_negative import pilot_scores
from rarelab.samplers.kind import (
    Resample,
    Rng,
    SamplerKind,
    classes,
    sample_size,
    undersampled_size,
)
from rarelab.samplers.population import Population

_BINS = 10


def _draw(
    population: Population, params: Params, rng: Rng, hardness: np.ndarray, progress: float
) -> Resample:
    edges = np.linspace(hardness.min(), hardness.max(), _BINS + 1)[1:-1]
    _, bins, sizes = np.unique(
        np.digitize(hardness, edges), return_inverse=True, return_counts=True
    )
    pace = np.tan(progress * np.pi / 2)
    shares = 1 / (np.bincount(bins, hardness) / sizes + pace + 1e-9)
    quota = quotas(undersampled_size(population, params), shares, sizes)
    kept = [rng.choice(np.flatnonzero(bins == n), size, False) for n, size in enumerate(quota)]
    return Resample(classes(population)[1], np.concatenate(kept))


def _first_draw(population: Population, params: Params, rng: Rng) -> Resample:
    """The hard-negative pilot stands in for the paper's first, random member."""
    return _draw(population, params, rng, pilot_scores(population, classes(population)[1]), 0)


def _space(shape: Shape) -> Space:
    return {
        "sample_size": sample_size(shape, 3 * shape.minority),
        "draws": Interval(3, 10, 5, least=1, most=50),
    }


SELF_PACED = SamplerKind(_first_draw, _space, follow_up=_draw)
