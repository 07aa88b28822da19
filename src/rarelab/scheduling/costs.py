"""Estimating the seconds that a fit will take on one worker, from those that have been measured."""

from dataclasses import dataclass, replace
from statistics import fmean, median_low

import pandas as pd

from rarelab.dimensions import Shape
from rarelab.runtime.columns import sources
from rarelab.scoring.bulk_scoring import speedup
from rarelab.training.feature_sets import hidden_columns
from rarelab.training.folds import FoldSet, Kinds
from rarelab.training.policy import Policy

# One pass of a sampler over the rows: the pilot, the clusters or the bins.
_SAMPLING_SECONDS_A_CELL = 8e-8
_REFINING_SECONDS, _REFINING_SECONDS_A_COLUMN = 0.4, 0.02  # whatever the size of the subset
_RECENT_POLICIES = 40
# What one core needs in a pass over a long table, beyond reading it.
_PARSING_SECONDS_A_CELL, _HASHING_SECONDS_A_CELL, _ENCODING_SECONDS_A_CELL = 3e-8, 4e-9, 6e-9
_PILOT_SECONDS_A_ROW, _USUAL_SCORING_SECONDS_A_ROW = 4e-7, 3e-6


class Costs:
    def __init__(self, folds: FoldSet) -> None:
        self._kinds, self._folds, self._sources = folds.kinds, folds, sources(folds.columns)
        self._measured: dict[str, tuple[Policy, list[dict[str, float]]]] = {}

    def record(self, policy: Policy, fold: dict[str, float]) -> None:
        """Take note of one fold's `fit_seconds` and `scoring_ms`."""
        self._measured.setdefault(policy.key, (policy, []))[1].append(fold)

    def of_fold(self, policy: Policy) -> float:
        """Return the measured cost, or else the declared one as like policies have borne it out."""
        if policy.key in self._measured:
            return self._mean(policy, "fit_seconds")
        known = [
            other
            for other, _ in self._measured.values()
            if (other.is_quick, other.is_multiclass) == (policy.is_quick, policy.is_multiclass)
        ][-_RECENT_POLICIES:]
        same_classifier = [other for other in known if other.classifier == policy.classifier]
        same_both = [other for other in same_classifier if other.sampler == policy.sampler]
        alike = same_both or same_classifier or known
        errors = [self.of_fold(other) / self._declared(other) for other in alike]
        return self._declared(policy) * median_low(errors or [1])

    def of_refit(self, policy: Policy, shape: Shape, scored_rows: int) -> float:
        """Estimate a fit on a table of another shape, and the scoring of some rows with it."""
        own = self._shape(policy)
        if policy.of_class is not None:  # `shape` has all rare classes for its minority
            share = shape.rows / own.rows
            shape = Shape(round(share * own.minority), round(share * own.majority), shape.width)
        growth = policy.shape_after(shape).rows / policy.shape_after(own).rows
        if self._kinds.classifiers[policy.classifier].stops_early:
            growth *= policy.rounds_factor(own, shape)
        passes = 1 if policy.resamples else 0.2
        sampling = passes * shape.cells * _SAMPLING_SECONDS_A_CELL
        return self.of_fold(policy) * growth + sampling + self.of_scoring(policy, scored_rows)

    def of_scoring(self, policy: Policy, rows: int) -> float:
        return self._mean(policy, "scoring_ms") * rows / 1e6

    def of_bulk_scoring(self, policy: Policy, rows: int) -> float:
        """Estimate the scoring of a long table's rows, which for LightGBM takes a faster way."""
        params, seconds = policy.classifier_params, self.of_scoring(policy, rows)
        if policy.classifier != "lightgbm" or policy.is_multiclass:
            return seconds
        width = self._folds.shape.width * (3 if params.get("pairs") else 1)
        return seconds / speedup(width, params["num_leaves"])

    def _shape(self, policy: Policy) -> Shape:
        return self._folds.of_class(policy.of_class).shape

    def _mean(self, policy: Policy, name: str) -> float:
        return fmean(fold.get(name, 0) for fold in self._measured[policy.key][1])

    def _declared(self, policy: Policy) -> float:
        classifier, whole = self._kinds.classifiers[policy.classifier], self._shape(policy)
        width = int((~hidden_columns(self._sources, policy.features)).sum())
        shape = replace(policy.shape_after(whole), width=width)
        fit = classifier.seconds(shape, policy.classifier_params)
        if policy.is_multiclass:
            fit *= 1 + (classifier.cost_a_class or 0) * (len(self._folds.classes) - 2)
        sampling = self._kinds.samplers[policy.sampler].seconds(whole)
        # Quick trials are many, so nearly all find the passes over the whole table done.
        sampled = policy.shape_after(whole) if policy.is_quick else whole
        if policy.resamples or not policy.is_quick:
            sampling += sampled.cells * _SAMPLING_SECONDS_A_CELL
        if policy.is_quick and policy.known_settings.get("refine"):
            sampling += _REFINING_SECONDS + _REFINING_SECONDS_A_COLUMN * whole.width
        return policy.draws * (fit + sampling) + 0.01


@dataclass(frozen=True)
class PassCosts:
    """The seconds of later passes. `reading` and `encoding` are those of one row."""

    reading: float
    encoding: float
    workers: int

    @classmethod
    def of(cls, seconds_a_row: float, head: pd.DataFrame, workers: int) -> "PassCosts":
        """Go by the time that the survey takes to read a row, and by the columns' types."""
        texts = sum(dtype.kind not in "iufbmM" for dtype in head.dtypes)
        parsing = texts * _PARSING_SECONDS_A_CELL + head.shape[1] * _HASHING_SECONDS_A_CELL
        encoding = head.shape[1] * _ENCODING_SECONDS_A_CELL
        return cls(seconds_a_row + parsing / workers, encoding / workers, workers)

    def of_reading(self, rows: int) -> float:
        """Estimate reading the rows, and finding their sides of the test split."""
        return rows * self.reading

    def of_reducing(self, rows: int) -> float:
        return rows * (self.reading + self.encoding + _PILOT_SECONDS_A_ROW / self.workers)

    def of_usual_scoring(self, rows: int) -> float:
        return rows * _USUAL_SCORING_SECONDS_A_ROW / self.workers


def slow_samplers(
    samplers: list[str], kinds: Kinds, shape: Shape, folds: int, limit: float
) -> dict[str, str]:
    """Name the samplers whose neighbour search would take over `limit`, each with the reason."""
    reasons = {}
    for name in samplers:
        kind = kinds.samplers[name]
        seen = kind.shape_seen(shape)
        if (needed := folds * kind.seconds(seen)) > max(limit, 2):
            reasons[name] = (
                f"its neighbour search over {seen.rows:,} rows needs about {needed:,.0f} s, "
                f"but a trial may take {limit:,.0f} s"
            )
    return reasons
