"""Finding the row that names a table's columns."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from rarelab.errors import InputError, listing
from rarelab.runtime.cells import as_text, parse_numbers
from rarelab.settings import FileSettings


def below_header(
    chunks: Iterator[pd.DataFrame], source: str, options: FileSettings, drops_blank: bool
) -> Iterator[pd.DataFrame]:
    header: list[Any] | None = None
    for chunk in chunks:
        if drops_blank:
            chunk = chunk[~_blank_rows(chunk)]
        elif header is None and options.header:
            chunk = chunk[~_blank_rows(chunk).cummin()]
        if header is None and len(chunk):
            header = [None] * chunk.shape[1]
            if options.header:
                # A title, padded to the table's width by a spreadsheet, has one filled cell.
                filled = chunk.head(50).notna().sum(axis=1).to_numpy()
                top = int((filled > 1).argmax()) if filled.max() > 2 else 0
                _check_header(chunk.iloc[top], filled.max(), source)
                header, chunk = list(chunk.iloc[top]), chunk.iloc[top + 1 :]
        if header is not None:
            yield named(chunk, header, source)
    if header is None:
        raise InputError(f"{source} is empty. Give a table with a header and rows.")


def _blank_rows(chunk: pd.DataFrame) -> pd.Series:
    blank = pd.Series(True, index=chunk.index)
    for name in chunk:
        blank &= as_text(chunk[name]).isna()
        if not blank.any():
            break
    return blank


def _check_header(header: pd.Series, widest: int, source: str) -> None:
    shown = listing(header.dropna(), most=4)
    if header.notna().sum() <= widest / 2 and widest > 2:
        raise InputError(
            f"The first row of {source} ({shown}) names few of its {widest} columns. "
            "If it is a title, give the number of lines above the header with --skip-rows."
        )
    numbers = pd.Series(parse_numbers(header)[0]).dropna()
    counted = numbers.diff().dropna().gt(0).all()  # 0, 1, 2… or years can well be names
    if len(numbers) > len(header) / 2 and not counted:
        raise InputError(
            f"The first row of {source} holds numbers ({shown}), not names. If there is no header, "
            f"pass --header false: the columns are then column1 to column{len(header)}."
        )


def named(frame: pd.DataFrame, header: list[Any], source: str) -> pd.DataFrame:
    names = [
        ("" if cell is None or cell != cell else str(cell).strip()) or f"column{place}"
        for place, cell in enumerate(header, 1)
    ]
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"{source} has several columns named {listing(repeated)}. Rename them.")
    return frame.set_axis(names, axis=1)
