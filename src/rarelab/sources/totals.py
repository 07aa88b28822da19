"""Recognising the row of totals that a report or a spreadsheet puts below its table."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from rarelab.errors import InputError
from rarelab.runtime.cells import as_text, parse_numbers

_TITLE = re.compile(
    r"(?i)((grand|sub|overall)[ -]?)?(totals?|sum|average|mean)( général| general| \(.*\))?:?"
    r"|totaal|totale|summe|gesamt\w*|ergebnis|итого|всего|合计|合計|总计|総計|합계|총합계"
)
_LAST_ROWS, _LEAST_ROWS_ABOVE, _MOST_COLUMNS = 3, 8, 100


def refusing_totals(batches: Iterable[pd.DataFrame], source: str) -> Iterator[pd.DataFrame]:
    """Pass a table's batches on, and refuse it if one of its last rows adds up the others."""
    last: list[pd.DataFrame] = []
    for batch in batches:
        yield batch
        last = [*last[-1:], batch.iloc[:, :_MOST_COLUMNS]]
    rows = pd.concat(last)
    is_whole = not len(rows) or rows.index[0] == 1
    ending = rows.tail(100 * _LAST_ROWS).dropna(how="all").index[-_LAST_ROWS:]
    for number in ending:
        above, row = rows.loc[: number - 1], as_text(rows.loc[number].astype(object))
        if len(above) >= _LEAST_ROWS_ABOVE and _is_total(row, above, is_whole):
            raise InputError(
                f"Row {number:,} of {source} ({', '.join(row.dropna()[:4])}) is a row of totals, "
                "and not a case. Remove it from the file, and any subtotals too."
            )


def _is_total(row: pd.Series, above: pd.DataFrame, is_whole: bool) -> bool:
    """It takes two signs of three: a title, cells left empty, and numbers that are the sums."""
    has_title = any(
        _TITLE.fullmatch(cell) and not above[name].isin([cell]).any()
        for name, cell in row.dropna().items()
    )
    holes = sum(above[name].notna().all() for name in row.index[row.isna()])
    if has_title and holes >= max(len(row) / 3, 2):
        return True
    if not (has_title or holes):
        return False
    numbers = pd.Series(parse_numbers(row)[0], row.index).dropna()
    are_sums = []
    for name, number in numbers[numbers != 0].items():
        cells = np.nan_to_num(parse_numbers(above[name])[0])
        is_sum = np.isclose(number, cells.sum(), 1e-4) or (
            not is_whole and number > cells.sum() > 0
        )
        are_sums.append(bool(is_sum and np.count_nonzero(cells) >= 3))
    return any(are_sums) if has_title else 2 * sum(are_sums) > len(are_sums)
