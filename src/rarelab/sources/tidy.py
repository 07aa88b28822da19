"""What every source does to its batches: it names the columns and numbers the rows."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from rarelab.errors import InputError
from rarelab.runtime.cells import number_pattern
from rarelab.settings import FileSettings
from rarelab.sources.header import named


def tidied(
    frames: Iterable[pd.DataFrame], first_row: int, source: str, options: FileSettings
) -> Iterator[pd.DataFrame]:
    """Check the columns' names, number the rows, and rewrite numbers that have other marks."""
    for frame in frames:
        rows = pd.RangeIndex(first_row, first_row + len(frame))
        yield _tidy_numbers(named(frame, list(frame.columns), source).set_axis(rows), options)
        first_row = rows.stop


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
