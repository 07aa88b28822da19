"""Random numbers and hashes that depend on a row alone, and not on the batch that it is in."""

import zlib

import numpy as np
import pandas as pd

from rarelab.runtime.cells import LEAST_ROUNDED, as_text, canonical

MISSING = np.uint64(0)  # the hash of an empty cell
_ODD = np.uint64(0x9E3779B97F4A7C15)


def mixed(numbers: np.ndarray, seed: int = 0, purpose: str = "") -> np.ndarray:
    """Scramble whole numbers with SplitMix64. Each seed and purpose gives unrelated results."""
    bits = numbers.astype(np.uint64) * _ODD + np.uint64(seed << 32 | zlib.crc32(purpose.encode()))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def row_draws(rows: pd.Index, seed: int, purpose: str) -> np.ndarray:
    """Give each row's number a uniform random number between 0 and 1."""
    return ((mixed(rows.to_numpy(), seed, purpose) >> np.uint64(12)) + 0.5) / 2**52


def cell_hashes(cells: pd.Series) -> np.ndarray:
    """Give equal cells equal numbers. Those are not yet `mixed`."""
    if cells.dtype.kind in "iufb":
        numbers = cells.to_numpy(dtype=float, na_value=np.nan) + 0.0  # makes -0 and 0 one
        # A whole number's low bits are all zero, and a product would never fill them.
        hashes = numbers.view(np.uint64) >> np.uint64(32)
        hashes ^= numbers.view(np.uint64)
        hashes += _ODD
        hashes[np.isnan(numbers)] = MISSING
        if cells.dtype.kind in "iu" and (is_long := np.abs(numbers) >= LEAST_ROUNDED).any():
            hashes[is_long] = mixed(cells[is_long].to_numpy(f"{cells.dtype.kind}8"))
        return hashes
    if isinstance(cells.array, pd.arrays.DatetimeArray | pd.arrays.TimedeltaArray):
        return np.where(cells.isna(), MISSING, cells.array.asi8.view(np.uint64) + _ODD)
    codes, distinct = pd.factorize(cells)
    texts = as_text(pd.Series(np.asarray(distinct, dtype=object))).fillna("").tolist()
    hashes = pd.util.hash_array(np.array([*map(canonical, texts)], dtype=object), categorize=False)
    return np.append(np.where([*map(bool, texts)], hashes, MISSING), MISSING)[codes]


def column_hashes(frame: pd.DataFrame, names: list[str]) -> dict[str, np.ndarray]:
    return {name: cell_hashes(frame[name]) for name in names}


def content_hashes(by_column: dict[str, np.ndarray], rows: int) -> np.ndarray:
    """Give each row a number that only rows with the same cells in these columns share."""
    hashes = np.zeros(rows, dtype=np.uint64)
    for of_column in by_column.values():
        hashes *= _ODD
        hashes += of_column
    return hashes
