"""From raw rows to the matrices that classifiers take."""

from typing import Any

import numpy as np
import pandas as pd

from .cells import days_since_1970, to_codes, to_dates, to_numbers, without

State = dict[str, Any]
DATE_PARTS = ("days", "month", "day", "day_of_week", "hour")


def encode(frame: pd.DataFrame, columns: list[State]) -> np.ndarray:
    """One float column for each number and category code, and several for a date."""
    missing = [column["name"] for column in columns if column["name"] not in frame.columns]
    if missing:
        raise ValueError(f"The model needs the columns {missing}, which these rows lack.")
    values = np.empty((len(frame), len(sources(columns))), dtype=np.float32)
    place = 0
    for column in columns:
        for feature in _features(frame[column["name"]], column):
            values[:, place] = feature
            place += 1
    return values


def sources(columns: list[State]) -> list[State]:
    """The table's column behind each column of `encode`."""
    return [
        column
        for column in columns
        for _ in range(len(DATE_PARTS) if column["kind"] == "date" else 1)
    ]


def _features(cells: pd.Series, column: State) -> list[Any]:
    cells = without(cells, column["gap_values"])
    if column["kind"] == "number":
        return [to_numbers(cells)]
    if column["kind"] == "category":
        return [to_codes(cells, column["levels"])]
    dates = to_dates(cells, column["format"])
    return [days_since_1970(dates), *(getattr(dates.dt, part) for part in DATE_PARTS[1:])]


def with_level_rates(values: np.ndarray, encodings: list[State]) -> np.ndarray:
    """Replace the codes of many-levelled categories by each level's rate of positives."""
    values = values.copy() if encodings else values
    for encoding in encodings:
        codes = values[:, encoding["column"]].astype(int)
        values[:, encoding["column"]] = encoding["rates"][codes]
    return values


def with_pairs(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Append the ratio, product and difference of each pair of columns."""
    first, second = values[:, pairs[:, 0]], values[:, pairs[:, 1]]
    with np.errstate(all="ignore"):
        made = np.hstack([first / second, first * second, first - second])
    return np.hstack([values, np.where(np.isfinite(made), made, np.nan)])


def dense(values: np.ndarray, scaling: State) -> np.ndarray:
    """Scaled numbers with their outliers drawn in, flags for gaps, and one-hot categories."""
    numbers = values[:, scaling["numeric"]]
    gaps = np.isnan(numbers)
    with np.errstate(over="ignore"):
        scaled = ((numbers - scaling["centre"]) / scaling["scale"]).clip(-1e6, 1e6)
    scaled[gaps] = 0
    scaled /= np.sqrt(1 + (scaled / 4) ** 2)
    one_hot = values[:, scaling["one_hot_columns"]] == scaling["one_hot_levels"]
    return np.hstack([scaled, gaps[:, scaling["flagged"]], one_hot], dtype=np.float32)
