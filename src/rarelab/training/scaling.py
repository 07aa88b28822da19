"""Learning the scaling and the splines of a classifier that needs dense numbers."""

import numpy as np

from rarelab.measures.columns import Columns
from rarelab.runtime.features import dense
from rarelab.runtime.fits import Scaling, Splines

_KNOTS = np.linspace(0.01, 0.99, 9)


def fit_scaling(columns: Columns, splines: bool = False) -> Scaling:
    """Centre a sample of rows on its median, and scale by a spread that outliers do not inflate."""
    sample = columns.values
    numbers = np.sort(sample[:, ~columns.categorical].astype(float), axis=0)
    filled = np.isfinite(numbers).sum(axis=0)
    places = (np.array([[0], [0.02], [0.5], [0.98], [1]]) * np.maximum(filled - 1, 0)).astype(int)
    least, low, centre, high, most = np.nan_to_num(np.take_along_axis(numbers, places, axis=0))
    numbers = np.where(np.isnan(numbers), centre, numbers)
    scale = numbers.clip(low, high).std(axis=0)
    scale = np.where(low < high, scale, numbers.std(axis=0))
    # A flag keeps its own scale, like a one-hot column: a rare one must not loom large.
    is_flag = ((numbers == least) | (numbers == most)).all(axis=0)
    scale = np.where(is_flag, most - least, scale).clip(max=1e37).astype(np.float32)
    pairs = [
        (column, level)
        for column in np.flatnonzero(columns.categorical)
        for level in np.unique(sample[:, column])
    ]
    one_hot_columns, one_hot_levels = np.array(pairs, dtype=int).reshape(-1, 2).T
    scaling: Scaling = {
        "numeric": ~columns.categorical,
        "centre": centre.astype(np.float32),
        "scale": np.where(scale > 0, scale, np.float32(1)),
        "flagged": filled < 0.995 * len(sample),
        "one_hot_columns": one_hot_columns,
        "one_hot_levels": one_hot_levels,
    }
    if splines:
        scaling["splines"] = _knots(dense(sample, scaling)[:, : len(centre)], ~is_flag)
    return scaling


def _knots(scaled: np.ndarray, varied: np.ndarray) -> Splines:
    knots = np.quantile(scaled, _KNOTS, axis=0, method="nearest").T
    widths = np.diff(knots, axis=1)
    columns, steps = np.nonzero((widths > 1e-3) & varied[:, None])
    return {"columns": columns, "starts": knots[columns, steps], "widths": widths[columns, steps]}
