"""Partial dependence: a model's mean probability as one column is set to each of some values."""

import time
from dataclasses import dataclass

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.runtime.columns import Column, missing_cells, places
from rarelab.runtime.model import Member
from rarelab.runtime.predictor import Predictor, blended
from rarelab.runtime.reasons import rows_with

_COLUMNS, _LEAST_COLUMNS = 6, 3
_QUANTILES = np.linspace(0.02, 0.98, 17)
_LEVELS = 8


@dataclass(frozen=True)
class Dependence:
    """`scores` is by the model's member, by each of the `values`, and by row of a weighted sample.

    The values are in the column's own unit: a date's are days since 1970, and a category's levels.
    """

    column: Column
    values: list
    scores: np.ndarray
    weights: np.ndarray

    def mean_probability(self, members: list[Member]) -> np.ndarray:
        return np.average(blended(members, self.scores), axis=1, weights=self.weights)


def partial_dependence(
    model: Predictor, sample: Rows, importance: dict[str, float], deadline: float
) -> list[Dependence]:
    """Trace the most important columns, except text, of a model that is not yet calibrated."""
    assert sample.weights is not None
    columns, curves = model.model.columns, list[Dependence]()
    traced = [
        (column, place)
        for column, place in zip(columns, places(columns), strict=True)
        if importance.get(column["name"]) and column["kind"] != "text"
    ]
    for column, place in sorted(traced, key=lambda pair: -importance[pair[0]["name"]])[:_COLUMNS]:
        if time.monotonic() > deadline and len(curves) >= _LEAST_COLUMNS:
            break
        values, blocks = _grid(sample.values[:, place], column)
        if len(values) > 1:
            scores = model.member_scores(rows_with(sample.values, place, blocks))
            scores = scores.reshape(-1, len(values), len(sample))
            curves.append(Dependence(column, values, scores, sample.weights))
    return curves


def _grid(block: np.ndarray, column: Column) -> tuple[list, np.ndarray]:
    """Choose a column's values, and return them with their encoded cells.

    They are cells of real rows, so a date's month and weekday fit it.
    """
    if column["kind"] == "category":
        levels = column["levels"][:_LEVELS]
        return levels, np.arange(len(levels), dtype=np.float32)[:, None]
    filled = block[~missing_cells(block, column)]
    if not len(filled):
        return [], filled
    chosen = filled[np.argsort(filled[:, 0])][(_QUANTILES * len(filled)).astype(int)]
    numbers, firsts = np.unique(chosen[:, 0].astype(float), return_index=True)
    return list(numbers * column.get("scale", 1) + column.get("offset", 0)), chosen[firsts]
