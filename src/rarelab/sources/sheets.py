"""Reading and writing spreadsheets, without changing a cell."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from decimal import Decimal
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rarelab.errors import InputError, listing
from rarelab.settings import FileSettings
from rarelab.sources import limits

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_575, 16_384, 32_767, 15
_FIRST_ROWS = 100
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA_OR_ERROR = re.compile(rb"""<(?:\w+:)?f[\s/>]|\st=["']e["']""")
_OTHER_FORMAT = "Write a .csv or a .parquet instead."


def sheet_cells(path: Path, options: FileSettings) -> Iterator[pd.DataFrame]:
    """Read a sheet. Numbers and dates keep their types, so no mark for text can change them.

    An error value such as #DIV/0! is read as that text, as it would be from a CSV.
    """
    import xlrd

    ending = path.suffix.lower().removeprefix(".")
    read = _xlsx_cells if zipfile.is_zipfile(path) else _xls_cells
    try:
        cells = read(path, options.sheet)
    except (zipfile.BadZipFile, KeyError, xlrd.XLRDError, xlrd.compdoc.CompDocError):
        raise InputError(f"{path} is not an {ending} file. Save it again as xlsx or CSV.") from None
    yield cells.iloc[options.skip_rows :]


def _chosen_sheet(path: Path, first_rows: Mapping[str, Iterable[Any]], given: str | None) -> str:
    """Return the given sheet, or else the only one that holds more than a few notes."""
    names = list(first_rows)
    if given is None and len(names) > 1:
        names = [name for name, rows in first_rows.items() if _is_table(rows)] or names
    if given not in names and (given or len(names) > 1):
        raise InputError(f"{path} has the sheets {listing(first_rows)}. Name one with --sheet.")
    return given or names[0]


def _is_table(rows: Iterable[Any]) -> bool:
    """Tell whether a sheet has rows of several cells, or is too long for a note."""
    widths = [sum(cell not in (None, "") for cell in row) for row in islice(rows, _FIRST_ROWS)]
    return sum(width > 1 for width in widths) > 1 or sum(map(bool, widths)) > _FIRST_ROWS / 2


def _with_merged_cells(cells: pd.DataFrame, merged: Iterable[tuple[slice, slice]]) -> pd.DataFrame:
    """Give each cell of a merged range its value, which a sheet stores only in the first.

    A range that is just layout stays empty: a title's or a note's, and a row of double height.
    """
    values, is_filled = cells.to_numpy(copy=True), cells.notna().to_numpy()
    if not values.size:
        return cells
    widths, has_begun = is_filled.sum(axis=1), np.maximum.accumulate(is_filled)
    for rows, columns in merged:
        if values[rows, columns].size:
            is_data = has_begun[rows, columns] & (widths[rows.start] > 1) & (widths[rows, None] > 0)
            values[rows, columns][is_data] = values[rows.start, columns.start]
    return pd.DataFrame(values, dtype=object)


def _xls_cells(path: Path, given: str | None) -> pd.DataFrame:
    """Read the old format with xlrd itself, because pandas' readers drop its error values."""
    import xlrd

    book = xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True)

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if 0 <= cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer():
            return int(cell.value)
        return np.nan if cell.value == "" else cell.value

    rows = {sheet.name: map(sheet.row_values, range(sheet.nrows)) for sheet in book.sheets()}
    sheet = book.sheet_by_name(_chosen_sheet(path, rows, given))
    cells = pd.DataFrame([[*map(value, row)] for row in sheet.get_rows()], dtype=object)
    merged = [(slice(*ends[:2]), slice(*ends[2:])) for ends in sheet.merged_cells]
    return _with_merged_cells(cells, merged)


def _xlsx_cells(path: Path, given: str | None) -> pd.DataFrame:
    from openpyxl.utils import range_boundaries

    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_workbook(path, size)
        with pd.ExcelFile(path, engine="openpyxl") as book:
            rows = {sheet.title: sheet.values for sheet in book.book.worksheets}
            sheet = _chosen_sheet(path, rows, given)
            cells = pd.read_excel(
                book, sheet, header=None, dtype=object, keep_default_na=False, na_values=[""]
            )
            # A sheet that is read as a stream does not tell its merged ranges.
            markup = archive.read(book.book[sheet]._worksheet_path)
            errors = (
                _xlsx_errors(path, book.book, sheet) if _FORMULA_OR_ERROR.search(markup) else ()
            )
            for row, column, text in errors:  # pandas made them missing
                cells.iat[row, column] = text
    ends = [range_boundaries(name.decode()) for name in _MERGED.findall(markup)]
    merged = [(slice(top - 1, bottom), slice(left - 1, right)) for left, top, right, bottom in ends]
    return _with_merged_cells(cells, merged)


def _xlsx_errors(path: Path, book: Any, sheet: str) -> Iterator[tuple[int, int, str]]:
    """Yield the row, column and text of each error value, and refuse a formula without a value."""
    from openpyxl import load_workbook

    with path.open("rb") as file, closing(load_workbook(file, read_only=True)) as formulas:
        formulas[sheet].reset_dimensions()  # some writers state a wrong size
        rows = formulas[sheet].iter_rows()
        places = {cell.coordinate for row in rows for cell in row if cell.data_type in ("f", "e")}
    for row in book[sheet].iter_rows() if places else []:
        for cell in row:
            if cell.data_type == "e":
                yield cell.row - 1, cell.column - 1, cell.value
            # A formula that came to "" has no value either, but has the type of text.
            is_unset = cell.value is None and cell.data_type == "n"
            if is_unset and getattr(cell, "coordinate", None) in places:
                raise InputError(
                    f"{path} has formulas without stored values, first in {cell.coordinate}. "
                    "Open it in a spreadsheet program and save it, which computes them."
                )


def write_sheet(path: Path, table: pd.DataFrame) -> None:
    """Write a table as xlsx. What a sheet would round or reinterpret is written as text."""
    if len(table) > _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
        raise InputError(
            f"A sheet holds {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} columns, and this table has "
            f"{len(table):,} of {table.shape[1]:,}. {_OTHER_FORMAT}"
        )
    columns = {}
    for name, cells in table.items():
        _check_texts(str(name), [name, *cells])
        columns[name] = cells.astype("str") if any(map(_needs_text, cells.dropna())) else cells
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame(columns).to_excel(book, index=False, sheet_name="rarelab")
        for row in book.sheets["rarelab"].iter_rows():
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # text that starts with = is not a formula


def _needs_text(cell: Any) -> bool:
    """A sheet keeps 15 digits of a number, and no time zone."""
    if isinstance(cell, Integral | Decimal):
        return sum(map(str.isdigit, str(cell).strip("-0."))) > _MOST_DIGITS
    return getattr(cell, "tzinfo", None) is not None


def _check_texts(column: str, cells: list[Any]) -> None:
    """Refuse a text that a sheet cannot hold. `cells` begins with the column's name."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    for row, cell in enumerate(cells):
        if not isinstance(cell, str):
            continue
        if illegal := ILLEGAL_CHARACTERS_RE.search(cell):
            fault = f"the control character {illegal[0]!r}"
        elif len(cell) > _MOST_CHARACTERS:
            fault = f"{len(cell):,} characters"
        else:
            continue
        raise InputError(
            f"Column {column!r} has {fault} in {f'row {row}' if row else 'its name'}, which a "
            f"sheet's cell cannot hold. {_OTHER_FORMAT}"
        )
