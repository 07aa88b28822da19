"""Learning, from training rows, the encodings that `runtime.features` applies."""

import numpy as np

from rarelab.measures.columns import Columns
from rarelab.runtime.features import State, sources
from rarelab.samplers.view import evenly_spaced

# With more levels than this, a category becomes one number: its level's rate of positives.
MAX_ONE_HOT_LEVELS = 16
_PRIOR_POSITIVES = 5
_CROSS_FIT_PARTS = 5
_FIT_ROWS = 20_000


def code_counts(columns: list[State]) -> np.ndarray:
    """How many codes each encoded column can hold; 0 for a number."""
    return np.array([len(c["levels"]) + 2 if "levels" in c else 0 for c in sources(columns)])


def rate_many_levels(
    values: np.ndarray, y: np.ndarray, codes: np.ndarray, seed: int
) -> tuple[Columns, list[State]]:
    """Encode `values` in place. A row's rate is learnt without it, or it would leak its label."""
    many = codes - 2 > MAX_ONE_HOT_LEVELS
    prior, encodings = y.mean(), []
    parts = np.random.default_rng(seed).integers(_CROSS_FIT_PARTS, size=len(y) if many.any() else 0)

    def rates(hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return ((hits + _PRIOR_POSITIVES) / (rows + _PRIOR_POSITIVES / prior)).astype(np.float32)

    for column in np.flatnonzero(many):
        levels, size = values[:, column].astype(int), _CROSS_FIT_PARTS * codes[column]
        hits, rows = (
            np.bincount(parts * codes[column] + levels, weights, size).reshape(_CROSS_FIT_PARTS, -1)
            for weights in (y, None)
        )
        values[:, column] = rates(hits.sum(0) - hits, rows.sum(0) - rows)[parts, levels]
        encodings.append({"column": int(column), "rates": rates(hits.sum(0), rows.sum(0))})
    return Columns(values, (codes > 0) & ~many), encodings


def fit_scaling(columns: Columns) -> State:
    """Centre on the median, and scale by a spread that outliers do not inflate."""
    sample = evenly_spaced(columns.values, _FIT_ROWS)
    numbers = np.sort(sample[:, ~columns.categorical].astype(float), axis=0)
    filled = np.isfinite(numbers).sum(axis=0)
    places = (np.array([[0], [0.02], [0.5], [0.98], [1]]) * np.maximum(filled - 1, 0)).astype(int)
    least, low, centre, high, most = np.nan_to_num(np.take_along_axis(numbers, places, axis=0))
    numbers = np.where(np.isnan(numbers), centre, numbers)
    scale = numbers.clip(low, high).std(axis=0)
    scale = np.where(low < high, scale, numbers.std(axis=0))
    # A flag keeps its own scale, like a one-hot column: a rare one must not loom large.
    is_flag = ((numbers == least) | (numbers == most)).all(axis=0)
    scale = np.where(is_flag, most - least, scale).astype(np.float32)
    pairs = [
        (column, level)
        for column in np.flatnonzero(columns.categorical)
        for level in np.unique(sample[:, column])
    ]
    one_hot_columns, one_hot_levels = np.array(pairs, dtype=int).reshape(-1, 2).T
    return {
        "numeric": ~columns.categorical,
        "centre": centre.astype(np.float32),
        "scale": np.where(scale > 0, scale, np.float32(1)),
        "flagged": filled < 0.995 * len(sample),
        "one_hot_columns": one_hot_columns,
        "one_hot_levels": one_hot_levels,
    }
