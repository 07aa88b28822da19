"""Presenting a reduced table to a sampler, so that it does what it would do on the whole table."""

from dataclasses import replace

import numpy as np

from rarelab.measures.columns import Columns
from rarelab.samplers.kind import classes
from rarelab.samplers.population import PartOfPopulation
from rarelab.training.folds import Fold
from rarelab.training.policy import Policy


def for_sampler(fold: Fold, policy: Policy) -> Fold:
    """Return the fold as the policy's sampler is to see it. A short table's stays as it is."""
    if not fold.inclusion or fold.kinds.samplers[policy.sampler].takes_weighted_rows:
        return fold
    return _with_ratio_of_rows(fold) if policy.oversamples else _with_uniform_majority(fold)


def _with_ratio_of_rows(fold: Fold) -> Fold:
    """Scale each class's weights to a mean of 1, so that a ratio of rows is one of weights too."""
    assert fold.inclusion and fold.fit_weights is not None
    y = fold.population.y
    means = np.bincount(y, fold.inclusion.sampling_weights) / np.bincount(y)
    weights = fold.fit_weights / means[y]
    return replace(fold, fit_weights=weights / weights.mean())


def _with_uniform_majority(fold: Fold) -> Fold:
    """Leave out the majority rows that were kept only for being hard."""
    assert fold.inclusion and fold.fit_weights is not None
    whole, inclusion = fold.population, fold.inclusion
    is_majority = whole.y == classes(whole)[1]
    places = np.flatnonzero(~is_majority | inclusion.is_uniform(is_majority))
    values = whole.shared("uniform rows", lambda: whole.columns.values[places])
    part = PartOfPopulation(
        Columns(values, whole.columns.categorical),
        whole.y[places],
        whole.seed,
        whole.max_width,
        whole.max_cluster_rows,
        whole.cache,
        (whole.cache_key, "uniform"),
        is_quick=whole.is_quick,
        whole=whole,
    )
    # What remains of a majority row's weight is the user's own. The prior correction does the rest.
    minority_mean = inclusion.sampling_weights[~is_majority].mean()
    weights = fold.fit_weights * np.where(
        is_majority, minority_mean / inclusion.sampling_weights, 1
    )
    return replace(fold, population=part, fit_weights=weights[places], inclusion=None)
