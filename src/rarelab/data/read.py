"""The one reader. Text files and sheets come back as text, cell for cell; roles come later.

A frame's index numbers its rows from 1, below the header, so that messages can name them.
"""

import glob
import gzip
import re
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rarelab.data.limits import check_size
from rarelab.errors import InputError, first_line, listing
from rarelab.runtime.cells import as_text, parse_numbers
from rarelab.settings import FileSettings

CHUNK_ROWS = 50_000
# Whole numbers with gaps would otherwise become floats, which round long ids.
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.int32(): pd.Int32Dtype()}
_UNEVEN_LINES = (
    "its lines differ in their number of fields (a line of spaces alone has one), "
    "mix Windows and Unix line ends, or have an unclosed quote"
)
_UNEVEN_ADVICE = "Mend the file, or give --separator, --skip-rows or --encoding."


def read_table(source: str | pd.DataFrame, options: FileSettings) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        check_size("The DataFrame", *source.shape)
        frame = source.set_axis(_column_names(list(source.columns), "The DataFrame"), axis=1)
        return _tidy_numbers(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), options)
    chunks = []
    for chunk in read_chunks(source, options, whole=True):
        chunks.append(chunk)
        check_size(source, chunk.index.stop - 1, chunk.shape[1])
    return pd.concat(chunks)


def read_chunks(source: str, options: FileSettings, whole: bool = False) -> Iterator[pd.DataFrame]:
    """At least one frame, even for a table without rows. `whole`: all will be held at once."""
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path.resolve()}. Check the path.")
    try:
        if is_typed(source):
            chunks = _parquet_chunks(path, whole)
        else:
            cells = _sheet_cells if path.suffix.lower() in (".xlsx", ".xlsm") else _text_cells
            chunks = _below_header(cells(path, options), source, options)
        first_row = 1
        for chunk in chunks:
            chunk.index = pd.RangeIndex(first_row, first_row + len(chunk))
            first_row += len(chunk)
            yield _tidy_numbers(chunk, options)
    except MemoryError:
        raise
    except (duckdb.Error, pa.ArrowException, OSError, EOFError, UnicodeError) as error:
        raise InputError(f"Cannot read {source}: {_explain(error, path)}") from None


def is_typed(source: str | pd.DataFrame) -> bool:
    return isinstance(source, pd.DataFrame) or Path(source).suffix.lower() in (".parquet", ".pq")


def _parquet_chunks(path: Path, whole: bool) -> Iterator[pd.DataFrame]:
    with pq.ParquetFile(path) as file:
        kept = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        names = _column_names(kept, str(path))
        if whole:
            check_size(str(path), file.metadata.num_rows, len(names))
        batches = file.iter_batches(CHUNK_ROWS, columns=kept)
        for batch in batches if file.metadata.num_rows else [file.read(kept)]:
            frame = batch.to_pandas(ignore_metadata=True, types_mapper=_NULLABLE.get)
            yield frame.set_axis(names, axis=1)


def _sheet_cells(path: Path, options: FileSettings) -> Iterator[pd.DataFrame]:
    try:
        book = pd.ExcelFile(path, engine="openpyxl")
    except (zipfile.BadZipFile, KeyError):
        raise InputError(f"{path} is not an xlsx file. Save it again as xlsx or CSV.") from None
    with book:
        sheets = book.sheet_names
        if options.sheet not in sheets and (options.sheet or len(sheets) > 1):
            raise InputError(f"{path} has the sheets {listing(sheets)}. Name one with --sheet.")
        cells = pd.read_excel(
            book,
            options.sheet or 0,
            header=None,
            dtype="str",
            skiprows=options.skip_rows,
            keep_default_na=False,
            na_values=[""],
        )
    yield cells


def _text_cells(path: Path, options: FileSettings) -> Iterator[pd.DataFrame]:
    with ExitStack() as stack:
        if options.encoding != "utf-8":  # DuckDB would download an extension for most others
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "utf-8.csv")
            opener = gzip.open if path.suffix == ".gz" else open
            with (
                opener(path, "rt", encoding=options.encoding, newline="") as original,
                copy.open("w", encoding="utf-8", newline="") as converted,
            ):
                shutil.copyfileobj(original, converted)
            path = copy
        given = {
            "delimiter": {"tab": "\t", "\\t": "\t"}.get(options.separator or "", options.separator),
            # Without a header to look for, nothing would show that rows had been skipped.
            "skiprows": options.skip_rows if options.header else options.skip_rows or 0,
        }
        database = stack.enter_context(duckdb.connect())
        database.execute("SET enable_progress_bar = false")
        table = database.read_csv(
            glob.escape(str(path.resolve())),
            header=False,
            all_varchar=True,
            quotechar='"',
            escapechar='"',
            comment="",
            hive_partitioning=False,
            **{name: value for name, value in given.items() if value is not None},  # type: ignore[arg-type]
        )
        for batch in table.to_arrow_reader(CHUNK_ROWS):
            yield batch.to_pandas()


def _below_header(
    chunks: Iterator[pd.DataFrame], source: str, options: FileSettings
) -> Iterator[pd.DataFrame]:
    names = None
    for chunk in chunks:
        chunk = chunk[~_blank_rows(chunk)]
        if names is None and len(chunk):
            if options.header:
                # A title, padded to the table's width by a spreadsheet, has one filled cell.
                filled = chunk.head(50).notna().sum(axis=1).to_numpy()
                top = int((filled > 1).argmax()) if filled.max() > 2 else 0
                _check_header(chunk.iloc[top], filled.max(), source)
                names, chunk = _column_names(list(chunk.iloc[top]), source), chunk.iloc[top + 1 :]
            else:
                names = _column_names([None] * chunk.shape[1], source)
        if names is not None:
            yield chunk.set_axis(names, axis=1)
    if names is None:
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
    if len(header) == 1 and re.search(r"[,;\t|]", str(header.iloc[0])):
        raise InputError(f"Cannot read {source}: {_UNEVEN_LINES}. {_UNEVEN_ADVICE}")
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


def _column_names(cells: list[object], source: str) -> list[str]:
    names = [
        ("" if cell is None or cell != cell else str(cell).strip()) or f"column{place}"
        for place, cell in enumerate(cells, 1)
    ]
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"{source} has several columns named {listing(repeated)}. Rename them.")
    return names


def _tidy_numbers(frame: pd.DataFrame, options: FileSettings) -> pd.DataFrame:
    """Rewrite cells such as 1.234,5 as 1234.5, as `decimal` and `thousands` say."""
    if options.decimal == "." and options.thousands is None:
        return frame
    if options.decimal == options.thousands:
        raise InputError("--decimal and --thousands cannot be the same mark.")
    mark = "[ \u00a0\u202f]" if options.thousands == "space" else f"[{options.thousands or '.'}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+"
    fraction = rf"(?:[{options.decimal}]\d+)?(?:[eE][-+]?\d+)?"
    frame = frame.copy()
    for name in frame.select_dtypes(["str", "object"]):
        cells = as_text(frame[name])
        in_groups = cells.str.fullmatch(rf"[-+]?{grouped}{fraction}")
        if in_groups.any() and options.thousands is None:
            row = in_groups.idxmax()
            raise InputError(
                f"Column {name!r} has {cells[row]!r} in row {row}, but the decimal mark is a "
                "comma. If the point separates thousands, pass --thousands '.'."
            )
        plain = cells.str.replace(mark, "", regex=True).str.replace(",", ".")
        is_number = in_groups | cells.str.fullmatch(rf"[-+]?\d*{fraction}")
        frame[name] = plain.where(is_number, frame[name])
    return frame


def _explain(error: Exception, path: Path) -> str:
    text = str(error)
    if isinstance(error, UnicodeError) or "Invalid unicode" in text:
        return (
            "its text is in another encoding. Name it with --encoding, such as cp1252, "
            "cp949 or utf-16; or, if it is not a text file, give it its proper ending."
        )
    if not isinstance(error, duckdb.InvalidInputException):
        return f"{first_line(error).rstrip('.')}. Check that it is a whole {path.suffix} file."
    found = re.findall(
        r"CSV Error on Line: \d+|Expected Number of Columns.*|.*unterminated.*", text
    )
    return f"{'; '.join(found) or _UNEVEN_LINES}. {_UNEVEN_ADVICE}"
