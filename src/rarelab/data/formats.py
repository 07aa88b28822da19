"""Spreadsheets and ARFF, whose cells have types."""

import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from rarelab.errors import InputError, first_line, listing
from rarelab.settings import FileSettings


def sheet_cells(path: Path, options: FileSettings) -> Iterator[pd.DataFrame]:
    """Numbers and dates stay what they are, so that no mark meant for text can change them."""
    from python_calamine import CalamineError

    ending = path.suffix.lower().removeprefix(".")
    try:
        book = pd.ExcelFile(path, engine="calamine" if ending == "xls" else "openpyxl")
    except (zipfile.BadZipFile, KeyError, CalamineError):
        raise InputError(f"{path} is not an {ending} file. Save it again as xlsx or CSV.") from None
    with book:
        sheets = book.sheet_names
        if options.sheet not in sheets and (options.sheet or len(sheets) > 1):
            raise InputError(f"{path} has the sheets {listing(sheets)}. Name one with --sheet.")
        sheet = options.sheet or sheets[0]
        cells = pd.read_excel(
            book,
            sheet,
            header=None,
            dtype=object,
            skiprows=options.skip_rows,
            keep_default_na=False,
            na_values=[""],
        )
        if ending != "xls":
            _check_formulas(path, book.book[sheet], str(sheet))
    yield cells


def _check_formulas(path: Path, stored: Any, sheet: str) -> None:
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True)) as formulas:
        rows = formulas[sheet].iter_rows()
        places = {cell.coordinate for row in rows for cell in row if cell.data_type == "f"}
    for row in stored.iter_rows() if places else []:
        for cell in row:
            # A formula that came to "" has no value either, but has the type of text.
            is_unset = cell.value is None and cell.data_type == "n"
            if is_unset and getattr(cell, "coordinate", None) in places:
                raise InputError(
                    f"{path} has formulas without stored values, first in {cell.coordinate}. "
                    "Open it in a spreadsheet program and save it, which computes them."
                )


def arff_rows(path: Path, options: FileSettings) -> pd.DataFrame:
    import arff

    try:
        with path.open(encoding=options.encoding) as file:
            content = arff.load(file)
    except arff.BadAttributeType as error:
        raise InputError(
            f"Cannot read {path}: {error} Declare a date or relational attribute as STRING."
        ) from None
    except arff.ArffException as error:
        raise InputError(f"Cannot read {path}: {first_line(error)} Fix that line.") from None
    return pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
