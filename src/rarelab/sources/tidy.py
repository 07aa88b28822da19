"""What every source does to its batches: it names the columns and numbers the rows."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rarelab.errors import InputError
from rarelab.runtime.cells import as_text, has_bytes, number_pattern, spelt_out
from rarelab.runtime.dates import within_calendar
from rarelab.settings import FileSettings
from rarelab.sources import limits
from rarelab.sources.header import named


def tidied(
    frames: Iterable[pd.DataFrame], first_row: int, source: str, options: FileSettings
) -> Iterator[pd.DataFrame]:
    """Check the columns' names, number the rows, and rewrite numbers that have other marks."""
    for frame in frames:
        rows = pd.RangeIndex(first_row, first_row + len(frame))
        limits.check_columns(source, frame.shape[1])
        frame = named(frame, list(frame.columns), source).set_axis(rows)
        for place, dtype in enumerate(frame.dtypes):
            if dtype.kind not in "iufb":
                given = frame.iloc[:, place]
                if (cells := _plain_cells(given)) is not given:
                    frame.isetitem(place, cells)
                _check_lengths(cells, source)
        yield _tidy_numbers(frame, options)
        first_row = rows.stop


def _plain_cells(cells: pd.Series) -> pd.Series:
    """Make text of binary text and UUIDs, and the calendar's ends of infinite dates."""
    if cells.dtype.kind == "M":
        return within_calendar(cells)
    if not has_bytes(cells):
        return cells
    is_plain = (not isinstance(cell, bytes) or spelt_out(cell) is not None for cell in cells)
    return as_text(cells) if all(is_plain) else cells


def _check_lengths(cells: pd.Series, source: str) -> None:
    if cells.dtype == "str" and cells.nbytes > limits.MAX_CHARACTERS:
        lengths = cells.str.len()
        if lengths.max() > limits.MAX_CHARACTERS:
            raise InputError(
                f"In {source}, column {cells.name!r} has a cell of {lengths.max():,.0f} characters "
                f"in row {lengths.idxmax()}; the limit is {limits.MAX_CHARACTERS:,}. Shorten it."
            )


def _tidy_numbers(frame: pd.DataFrame, options: FileSettings) -> pd.DataFrame:
    """Rewrite text such as 1.234,5 as 1234.5, as `decimal` and `thousands` say."""
    if options.decimal == "." and options.thousands is None:
        return frame
    if options.decimal == options.thousands:
        raise InputError("--decimal and --thousands cannot be the same mark.")
    pattern = number_pattern(options.decimal, options.thousands or ".")

    def tidy(cell: Any, column: pd.Series) -> Any:
        if not (isinstance(cell, str) and (match := pattern.fullmatch(cell.strip()))):
            return cell
        if options.thousands is None and "." in match["whole"]:
            raise InputError(
                f"Column {column.name!r} has {cell!r} in row {(column == cell).idxmax()}, but the "
                "decimal mark is a comma. If the point separates thousands, pass --thousands '.'."
            )
        rest = match.string[match.end("whole") :].replace(",", ".")
        return match["before"] + re.sub(r"\D", "", match["whole"]) + rest

    frame = frame.copy()
    for name, column in frame.select_dtypes(["str", "object"]).items():
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        cells = pd.array([tidy(cell, column) for cell in distinct], dtype=column.dtype)
        frame[name] = cells.take(codes)
    return frame


def is_blank_row(batch: pd.DataFrame) -> np.ndarray:
    """Mark the rows without a filled cell, which `predict` keeps to stay in step with the file."""
    is_blank = np.ones(len(batch), dtype=bool)
    for _, cells in batch.items():
        if not len(cells := cells[is_blank]):
            break
        is_blank[is_blank] = (cells if cells.dtype.kind in "iufbM" else as_text(cells)).isna()
    return is_blank
