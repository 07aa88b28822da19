"""A digest of a table's cells, for the record of a run that has no plan to recognise them by."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa


@dataclass(frozen=True)
class RowsDigest:
    """The digests of a table's batches add up to that of its `rows`, in whatever order."""

    rows: int = 0
    total: int = 0

    @classmethod
    def of(cls, batch: pd.DataFrame) -> "RowsDigest":
        digest = hashlib.sha256(repr((batch.index[:1].tolist(), list(batch))).encode())
        for _, cells in batch.items():
            for part in _as_bytes(cells):
                digest.update(part)
        return cls(len(batch), int.from_bytes(digest.digest()[:8]))

    def __add__(self, other: "RowsDigest") -> "RowsDigest":
        return RowsDigest(self.rows + other.rows, (self.total + other.total) % 2**64)

    def __str__(self) -> str:
        return f"{self.total:016x}"


def _as_bytes(cells: pd.Series) -> list[bytes]:
    """Lay out a column so that equal cells give equal bytes, whatever their type's width."""
    is_missing = cells.isna().to_numpy()
    filled = cells[~is_missing] if is_missing.any() else cells
    if cells.dtype.kind in "iufb":
        return [
            is_missing.tobytes(),
            filled.to_numpy("f8" if cells.dtype.kind == "f" else "i8").tobytes(),
        ]
    if isinstance(filled.array, pd.arrays.DatetimeArray):
        return [is_missing.tobytes(), filled.array.as_unit("us").asi8.tobytes()]
    try:
        text = pa.table({"cells": filled.array})["cells"].cast(pa.large_string())
    except (pa.ArrowException, TypeError):  # such as lists or bytes
        text = pa.chunked_array([[*map(repr, filled)]], pa.large_string())
    _, offsets, letters = pa.concat_arrays([pa.array([], text.type), *text.chunks]).buffers()
    ends = np.frombuffer(offsets, np.int64, len(text) + 1)
    return [is_missing.tobytes(), ends.tobytes(), memoryview(letters or b"")[: ends[-1]].tobytes()]
