"""The formats whose cells have types: Parquet, spreadsheets and ARFF."""

import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.dataset

from rarelab.data.limits import check_size
from rarelab.errors import InputError, first_line, listing
from rarelab.settings import FileSettings

# In nanoseconds, the INT96 times that Spark writes wrap around after the year 2262.
_PARQUET = pyarrow.dataset.ParquetFileFormat(coerce_int96_timestamp_unit="us")


def parquet_chunks(path: Path, chunk_rows: int, whole: bool) -> Iterator[pd.DataFrame]:
    """A file, or a folder of parts. `whole`: all rows will be held at once."""
    layout = {"format": _PARQUET, "partitioning": "hive" if path.is_dir() else None}
    parts = pyarrow.dataset.dataset(path, **layout)
    if not parts.files:
        raise InputError(f"The folder {path} holds no Parquet parts. Give a table's file.")
    if path.is_dir():  # left alone, Arrow goes by the first part's columns
        schemas = [parts.schema, *(part.physical_schema for part in parts.get_fragments())]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        parts = pyarrow.dataset.dataset(path, schema, **layout)
    kept = [name for name in parts.schema.names if not name.startswith("__index_level_")]
    if not (rows := parts.count_rows()):
        yield _frame(parts.schema.empty_table().select(kept))
    elif whole:
        check_size(str(path), rows, len(kept))
    for batch in parts.to_batches(kept, batch_size=chunk_rows, use_threads=False):
        if len(batch):
            yield _frame(batch)


def _frame(batch: Any) -> pd.DataFrame:
    return batch.to_pandas(ignore_metadata=True, types_mapper=_steady_dtype, use_threads=False)


def _steady_dtype(kind: pa.DataType) -> Any:
    """A dtype that does not hang on a chunk's cells: whole numbers with nulls stay whole."""
    types = pa.types
    if types.is_integer(kind):
        return pd.api.types.pandas_dtype(str(kind).capitalize().replace("Uint", "UInt"))
    if types.is_boolean(kind):
        return pd.BooleanDtype()
    as_objects = (types.is_decimal, types.is_date, types.is_time, types.is_nested, types.is_binary)
    as_objects += (types.is_large_binary, types.is_fixed_size_binary)  # type: ignore[assignment]
    return pd.ArrowDtype(kind) if any(test(kind) for test in as_objects) else None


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
