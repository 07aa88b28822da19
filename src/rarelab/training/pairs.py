"""Choosing the related columns whose ratios, products and differences a classifier gets."""

import numpy as np
import pandas as pd

from rarelab.samplers.view import evenly_spaced

_PARTNERS = 2
_LEAST_CORRELATION = 0.3
_LEAST_DISTINCT = 11
_SAMPLE_ROWS = 3_000
_MOST_PAIRS = 96


def related_pairs(X: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    """Each number with its closest partners by rank correlation, the closest pairs first."""
    sample = pd.DataFrame(evenly_spaced(X, _SAMPLE_ROWS))
    numbers = np.flatnonzero(~left_out & (sample.nunique() >= _LEAST_DISTINCT))
    if len(numbers) < 2:
        return np.zeros((0, 2), dtype=int)
    ranks = sample[numbers].rank(pct=True).fillna(0.5)
    # Rounded, so that ties fall the same way with any number of threads.
    closeness = np.abs(np.corrcoef(ranks, rowvar=False)).round(6)
    np.fill_diagonal(closeness, 0)
    partners = np.argsort(-closeness, axis=1, kind="stable")[:, :_PARTNERS]
    pairs = np.unique(
        [sorted((column, p)) for column, row in enumerate(partners) for p in row], axis=0
    )
    strength = closeness[pairs[:, 0], pairs[:, 1]]
    count = min((strength > _LEAST_CORRELATION).sum(), _MOST_PAIRS)
    return numbers[pairs[np.argsort(-strength, kind="stable")[:count]]]
