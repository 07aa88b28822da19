"""Any table as one numeric matrix."""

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
    values[np.isinf(values)] = np.nan
    return Columns(values, categorical)
