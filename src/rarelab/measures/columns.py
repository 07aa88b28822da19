"""Any table as one numeric matrix."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class Columns:
    """Numbers as they are, categories as codes from 0, and missing cells as NaN."""

    values: np.ndarray
    categorical: np.ndarray


def as_columns(table: Any) -> Columns:
    if isinstance(table, Columns):
        return table
    frame = pd.DataFrame(table.toarray() if sparse.issparse(table) else table).infer_objects()
    if frame.empty:
        raise ValueError(f"Expected at least one row and one column, got shape {frame.shape}.")
    categorical = np.array([dtype.kind not in "iufmM" for dtype in frame.dtypes])
    values = np.empty(frame.shape)
    for index, (_, column) in enumerate(frame.items()):
        if categorical[index]:
            codes = pd.factorize(column)[0]
            values[:, index] = np.where(codes < 0, np.nan, codes)
        elif column.dtype.kind in "mM":
            values[:, index] = (column - column.min()).dt.total_seconds()
        else:
            values[:, index] = column.to_numpy(dtype=float, na_value=np.nan)
    for index in np.flatnonzero(np.isinf(values).any(axis=0)).tolist():
        values[:, index] = values[:, index].clip(*bounds_for_infinity(values[:, index]))
    return Columns(values, categorical)


def bounds_for_infinity(numbers: np.ndarray) -> tuple[float, float]:
    """Give infinity a place beyond every number, but so near that it does not set the scale."""
    finite = numbers[np.isfinite(numbers)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    margin = high / 2 - low / 2 or abs(high) or 1.0
    return max(low - margin, -sys.float_info.max), min(high + margin, sys.float_info.max)
