"""Partial dependence: a model's mean probability as one column is set to each of some values."""

import time
from dataclasses import dataclass

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.runtime.columns import Column, missing_cells, places
from rarelab.runtime.model import Member
from rarelab.runtime.predictor import Predictor, blended
from rarelab.runtime.reasons import rows_with
from rarelab.runtime.recipe import Feature, Recipe

_COLUMNS, _LEAST_COLUMNS = 6, 3
_QUANTILES = np.linspace(0.02, 0.98, 17)
_LEVELS = 8
_SIGNS = {"difference": 1, "days from": -1}  # how such a feature moves with its column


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
    """Trace the most important columns, except text and ids, of a model that is not calibrated yet.

    A column of a log counts together with the history features that are made of it.
    """
    assert sample.weights is not None
    columns, curves = model.model.columns, list[Dependence]()
    recipe = Recipe.of_model(model.model)
    derived = [feature for feature in recipe.features if feature.column] if recipe else []
    shares = dict(importance)
    for feature in derived:
        origin = str(feature.column)
        shares[origin] = shares.get(origin, 0) + shares.pop(feature.name, 0)
    traced = [
        (column, place)
        for column, place in zip(columns, places(columns), strict=True)
        if shares.get(column["name"]) and column["kind"] != "text" and not column.get("is_id")
    ]
    for column, place in sorted(traced, key=lambda pair: -shares[pair[0]["name"]])[:_COLUMNS]:
        if time.monotonic() > deadline and len(curves) >= _LEAST_COLUMNS:
            break
        values, blocks = _grid(sample.values[:, place], column)
        if len(values) > 1:
            rows = rows_with(sample.values, place, blocks)
            features = [feature for feature in derived if feature.column == column["name"]]
            _follow(rows, np.tile(sample.values, (len(values), 1)), columns, features)
            scores = np.reshape(model.member_scores(rows), (-1, len(values), len(sample)))
            curves.append(Dependence(column, values, scores, sample.weights))
    return curves


def _follow(
    rows: np.ndarray, before: np.ndarray, columns: list[Column], features: list[Feature]
) -> None:
    """Bring the features that set a column against its past in line with its changed cells."""
    by_name = {
        column["name"]: (place.start, column.get("scale", 1), column.get("offset", 0))
        for column, place in zip(columns, places(columns), strict=True)
    }

    def read(values: np.ndarray, name: str | None) -> np.ndarray:
        index, scale, offset = by_name[str(name)]
        return values[:, index].astype(float) * scale + offset

    present = [feature for feature in features if feature.name in by_name]
    means = {(f.entity, f.window): f.name for f in present if f.measure == "mean"}
    for feature in present:
        value, old = read(rows, feature.column), read(before, feature.name)
        if feature.measure == "ratio" and (mean := means.get((feature.entity, feature.window))):
            new = value / np.where(read(rows, mean) > 0, read(rows, mean), np.nan)
        elif sign := _SIGNS.get(feature.measure):
            new = old + sign * (value - read(before, feature.column))
        else:
            continue
        index, scale, offset = by_name[feature.name]
        rows[:, index] = (new - offset) / scale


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
