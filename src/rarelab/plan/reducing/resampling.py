"""Undersampling a long table in one pass, for `resample`.

The pass keeps a pool of majority rows, a few times as many as are wanted, and measures the whole
class on its way. The sampler then draws its candidates from the pool.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.encoding import learn_encodings
from rarelab.columns.labels import Labels
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema
from rarelab.dimensions import Params
from rarelab.measures.columns import Columns
from rarelab.measures.kl import MomentSums
from rarelab.plan.reducing.importance import ImportanceRule, odds_of_error
from rarelab.plan.reducing.keeping import BatchToSample, Kept, keep_rows
from rarelab.plan.reducing.pilot import Pilot
from rarelab.plan.reducing.reduction import pilot_and_rule
from rarelab.plan.table import Table
from rarelab.runtime.features import with_encodings
from rarelab.runtime.fits import Encodings
from rarelab.samplers import cssmc
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Pool
from rarelab.samplers.table import SAMPLERS
from rarelab.samplers.view import View
from rarelab.sources.limits import check_size, rows_to_keep
from rarelab.sources.passes import Passes

SAMPLERS_IN_PASSES = ("hard_negative", "cssmc", "entropy_under", "random_under")
# A pool exceeds the sample by a factor and by some rows, so that chance does not leave it short.
_LEAST_POOL_FACTOR, _SPARE_ROWS = 1.3, 200
_FEW_SAMPLED = 20  # so few rows of the survey tell little of a cluster's size

# From a batch's encoded majority rows and their points in the view, to their strata and chances.
_Rule = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def minority_to_keep(table: Table) -> int:
    return min(int(table.counts.min()), rows_to_keep(table.frame.shape[1]))


def resample_in_a_pass(
    table: Table,
    schema: Schema,
    sampler: str,
    params: Params,
    seed: int,
    width: int,
    passes: Passes,
) -> tuple[pd.DataFrame, Pool, Resample]:
    """Return the pool as a frame and as a population, and the sampler's choice from it.

    `width` is the most columns that the view may have.
    """
    survey, majority = table.survey, int(table.counts[1] >= table.counts[0])
    assert survey
    sample = Rows(schema.encode(table.frame), table.y)
    encoded, encodings = learn_encodings(
        sample.with_inclusion(survey.inclusion), schema.columns, seed
    )
    is_usual, is_majority = survey.inclusion.is_uniform(), table.y == majority
    view = View.fit(Columns(encoded.values[is_usual], encoded.categorical), width)
    points = view.apply(with_encodings(sample.values[is_majority], encodings))

    size = min(params["sample_size"], int(table.counts[majority]))
    room = rows_to_keep(table.frame.shape[1]) / 2 / size
    factor = max(min(params.get("candidates", 1), room), _LEAST_POOL_FACTOR)
    minority_rows = minority_to_keep(table)
    pool_rows = min(round(factor * size) + _SPARE_ROWS, int(table.counts[majority]))
    check_size(survey.source.name, minority_rows + pool_rows, table.frame.shape[1])
    rule: _Rule = _Uniform(pool_rows / table.counts[majority])
    if sampler == "hard_negative":
        sizes = np.where(np.arange(2) == majority, pool_rows, minority_rows)
        fitted = pilot_and_rule(sample, np.arange(len(sample)), table.counts, sizes, schema, seed)
        rule = _ByPilot(majority, *fitted)
    elif sampler == "cssmc":
        sampling_weights = survey.inclusion.sampling_weights[is_majority]
        rule = _ByCluster.of(points, sampling_weights, params, size, factor, seed)

    origin, minority_chance = points[0].astype(float), minority_rows / table.counts.min()
    reading = table.target, table.labels, schema, encodings, view
    keep_probability = _KeepForPool(*reading, origin, majority, minority_chance, rule)
    kept = keep_rows(passes, "resample", survey.source, keep_probability, seed, survey.rows)
    pool = Pool(
        Columns(with_encodings(schema.encode(kept.frame), encodings), encoded.categorical),
        kept.y,
        seed,
        sampling_weights=kept.inclusion.sampling_weights,
        majority=majority,
        strata=kept.strata[kept.y == majority].astype(int),
        table_view=view,
        majority_gaussian=kept.sums["moments"].gaussian(origin),
        extremes=kept.sums["extremes"].values,
    )
    if sampler == "hard_negative":
        resample = _hardest(kept, majority, size, params["weighted"])
    else:
        resample = SAMPLERS[sampler].resample(pool, params, np.random.default_rng(seed))
    return kept.frame, pool, resample


def _hardest(kept: Kept, majority: int, size: int, weighted: bool) -> Resample:
    """Thin the pool's majority to exactly `size` rows, by the chances that the pilot gave them."""
    is_own = kept.y == majority
    places, inclusion = kept.inclusion[is_own].thinned(kept.y[is_own], np.array([size, size]))
    return Resample(majority, places, inclusion.sampling_weights if weighted else None)


@dataclass(frozen=True)
class _Uniform:
    chance: float

    def __call__(self, values: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.zeros(len(values), dtype=int), np.full(len(values), self.chance)


@dataclass(frozen=True)
class _ByPilot:
    label: int
    pilot: Pilot
    chances: ImportanceRule

    def __call__(self, values: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        y = np.full(len(values), self.label)
        importance = odds_of_error(y, self.pilot(values), None)
        return np.zeros(len(y), dtype=int), self.chances(y, importance)


@dataclass(frozen=True)
class _ByCluster:
    centres: np.ndarray
    chances: np.ndarray

    @classmethod
    def of(
        cls,
        points: np.ndarray,
        sampling_weights: np.ndarray,
        params: Params,
        size: int,
        factor: float,
        seed: int,
    ) -> "_ByCluster":
        centres, clusters, quotas = cssmc.plan_for_pass(
            points, sampling_weights, params, size, seed
        )
        chances = (factor * quotas + _SPARE_ROWS) / clusters.sizes
        is_rare = np.array([len(members) < _FEW_SAMPLED for members in clusters.members])
        return cls(centres, np.where(is_rare, 1, chances))

    def __call__(self, values: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nearest = ((self.centres**2).sum(axis=1) - 2 * points @ self.centres.T).argmin(axis=1)
        return nearest, self.chances[nearest]


@dataclass(frozen=True)
class _Extremes:
    """Each column's least value, above its greatest. Those of batches add up."""

    values: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> "_Extremes":
        return cls(np.array([np.fmin.reduce(rows), np.fmax.reduce(rows)]))

    def __add__(self, other: "_Extremes") -> "_Extremes":
        return self.of(np.vstack([self.values, other.values]))


@dataclass(frozen=True)
class _KeepForPool:
    target: str
    labels: Labels
    schema: Schema
    encodings: Encodings
    view: View
    origin: np.ndarray
    majority: int
    minority_chance: float
    rule: _Rule

    def __call__(self, batch: pd.DataFrame) -> BatchToSample:
        y, values = self.labels.encode(batch[self.target]), self.schema.encode(batch)
        encoded, is_majority = with_encodings(values, self.encodings), y == self.majority
        points = self.view.apply(encoded[is_majority])
        strata, chances = np.zeros(len(y), dtype=int), np.full(len(y), self.minority_chance)
        strata[is_majority], chances[is_majority] = self.rule(values[is_majority], points)
        sums = {"moments": MomentSums.of(points, self.origin), "extremes": _Extremes.of(encoded)}
        return BatchToSample(
            batch, y, chances, pd.Categorical.from_codes(strata, range(strata.max() + 1)), sums
        )
