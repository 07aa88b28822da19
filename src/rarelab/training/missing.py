"""Choosing what a model puts in a missing cell that its training rows did not prepare it for.

A tree that saw no missing cell in a column has no branch for one, and takes it for an extreme.
"""

import numpy as np
import pandas as pd

from rarelab.measures.columns import Columns
from rarelab.runtime.columns import Column, sources
from rarelab.samplers.view import evenly_spaced

# From so many missing cells on, a classifier is left to learn what they mean.
_ENOUGH_MISSING = 5
_SAMPLE_ROWS = 5_000


def missing_codes(columns: list[Column], encoded: Columns) -> np.ndarray:
    """Return the code of a missing cell for each category, and NaN for any other column."""
    codes = [len(column.get("levels", ())) + 1 for column in sources(columns)]
    return np.where(encoded.categorical, codes, np.nan).astype(np.float32)


def typical_values(encoded: Columns) -> np.ndarray:
    """Return each number's median and each category's commonest level."""
    sample = evenly_spaced(encoded.values, _SAMPLE_ROWS)
    typical = pd.DataFrame(sample).median().fillna(0).to_numpy(np.float32, copy=True)
    for index in np.flatnonzero(encoded.categorical):
        typical[index] = np.bincount(sample[:, index].astype(int)).argmax()
    return typical


def values_to_fill(train: np.ndarray, typical: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return the typical value of each column with next to no missing cell, and NaN for others."""
    missing = (np.isnan(train) | (train == codes)).sum(axis=0)
    return np.where(missing < _ENOUGH_MISSING, typical, np.float32("nan"))
