"""The imputed, scaled and encoded view on which samplers measure distances."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils.extmath import randomized_svd

from rarelab.measures.columns import Columns

# Rarer levels share the all-zero code: a Gaussian says little about a column of a few ones.
_MIN_LEVEL_SHARE = 0.01
_FIT_ROWS = 50_000
_PROJECTION_FIT_ROWS = 2_000
_CHUNK_ROWS = 16_384


@dataclass(frozen=True)
class View:
    """Standardised numbers beside one-hot categories, projected if there are too many."""

    numeric: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    one_hot_columns: np.ndarray
    one_hot_levels: np.ndarray
    projection: np.ndarray | None = None

    @classmethod
    def fit(cls, columns: Columns, max_width: int | None = None) -> "View":
        sample = evenly_spaced(columns.values, _FIT_ROWS)
        numbers = sample[:, ~columns.categorical].astype(float)
        filled = np.maximum(np.isfinite(numbers).sum(axis=0), 1)
        mean = np.nansum(numbers, axis=0) / filled
        scale = np.sqrt(np.nansum((numbers - mean) ** 2, axis=0) / filled)
        scale[scale <= 1e-12 * abs(mean)] = 1
        pairs = []
        for column in np.flatnonzero(columns.categorical):
            levels, counts = np.unique(np.nan_to_num(sample[:, column], nan=-1), return_counts=True)
            pairs += [(column, level) for level in levels[counts >= _MIN_LEVEL_SHARE * len(sample)]]
        view = cls(~columns.categorical, mean, scale, *np.array(pairs, dtype=int).reshape(-1, 2).T)
        if max_width is None or len(mean) + len(pairs) <= max_width:
            return view
        rows = view.apply(evenly_spaced(sample, _PROJECTION_FIT_ROWS))
        axes = randomized_svd(rows - rows.mean(axis=0), max_width, n_iter=1, random_state=0)[2]
        return replace(view, projection=axes.T)

    def apply(self, values: np.ndarray) -> np.ndarray:
        full_width = max(len(self.mean) + len(self.one_hot_levels), 1)
        width = full_width if self.projection is None else self.projection.shape[1]
        view = np.zeros((len(values), width), dtype=np.float32)
        for start in range(0, len(values), _CHUNK_ROWS):
            chunk = values[start : start + _CHUNK_ROWS]
            numbers = (chunk[:, self.numeric] - self.mean) / self.scale
            numbers[np.isnan(numbers)] = 0
            levels = np.nan_to_num(chunk[:, self.one_hot_columns], nan=-1) == self.one_hot_levels
            rows = np.hstack([numbers, levels], dtype=np.float32)
            if self.projection is not None:
                rows = rows @ self.projection
            view[start : start + _CHUNK_ROWS, : rows.shape[1]] = rows
        return view


def evenly_spaced(rows: np.ndarray, most: int) -> np.ndarray:
    """At most `most` rows, from the whole length of a table that may be sorted."""
    if len(rows) <= most:
        return rows
    return rows[np.linspace(0, len(rows) - 1, most).astype(int)]
