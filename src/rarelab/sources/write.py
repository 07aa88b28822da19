"""Writing a table, chunk by chunk, to a database or in the format that a file's ending names."""

import csv
import gzip
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rarelab.errors import InputError
from rarelab.files import scratch_folder, written_whole
from rarelab.locations import Location
from rarelab.runtime.cells import CURRENCIES
from rarelab.settings import OutputSettings
from rarelab.sources import remote
from rarelab.sources.arrow_types import with_uuids
from rarelab.sources.databases.writing import TableWriter
from rarelab.sources.sheets import write_sheet

Chunks = Iterable[pd.DataFrame]
# Some spreadsheets skip leading blanks, and some take the full-width signs too.
_FORMULA_START = "\\s*[-+=@\uff0d\uff0b\uff1d\uff20]"
# With any marks, such as -1.5e-3, -$1,200.50 or -1 200,5 %. A lone sign is no formula either.
_SIGNED_NUMBER = (
    rf"\s*[-+]([{CURRENCIES}]? ?[.,]?\d+([.,']\d+|[ \xa0]\d{{3}})*[.,]?\d*([eE][-+]?\d+)?"
    rf" ?[%{CURRENCIES}]?|[iI]nf(inity)?)?\s*"
)


def as_csv(table: pd.DataFrame, separator: str = ",", with_header: bool = True) -> str:
    """Write a table as text in which no cell is a formula to a spreadsheet."""
    safe, names = table.copy(deep=False), _without_formulas(table.columns.to_series())
    has_returns = _has_returns(names)
    for place, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            safe.isetitem(place, cells := _without_formulas(table.iloc[:, place]))
            has_returns |= _has_returns(cells)
    return safe.to_csv(
        sep=separator,
        header=names.tolist() if with_header else False,
        index=False,
        # Python leaves a lone carriage return unquoted, and what follows it would begin a row.
        quoting=csv.QUOTE_NONNUMERIC if has_returns else csv.QUOTE_MINIMAL,
    )


def _has_returns(cells: pd.Series) -> bool:
    return bool(cells.astype("str").str.contains("\r", regex=False).any())


def _without_formulas(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before each cell that starts like a formula, and is not a number."""
    text = cells.astype("str")
    is_formula = text.str.match(_FORMULA_START) & ~text.str.fullmatch(_SIGNED_NUMBER)
    return text.mask(is_formula, "'" + text) if is_formula.any() else cells


class Output:
    """Where a command's rows go: a file, an object or a table. `inputs` are what it reads."""

    def __init__(self, settings: OutputSettings, inputs: list[Location]) -> None:
        self.location = location = Location(settings.output, settings.output_table, role="output")
        self.is_text = not location.is_database and _writer(Path(location.name)) is _write_text
        self._table = TableWriter(location, settings.if_exists or "fail", inputs)
        if location.is_database:
            self._table.check()
            return
        exists = location.path.exists() if location.path else remote.check_upload(location)
        if exists and settings.if_exists == "fail":
            raise InputError(
                f"{location} exists. Pass --if-exists replace, or name another --output."
            )

    def write(self, chunks: Chunks, uuids: Collection[str] = ()) -> None:
        """Write all chunks or none. A database stores the text of the `uuids` columns as such."""
        if self.location.is_database:
            self._table.write(with_uuids(_arrow_table(chunk), uuids) for chunk in chunks)
        elif self.location.is_remote_file:
            with scratch_folder() as folder:
                write_table(file := folder / self.location.name, chunks)
                remote.upload(file, self.location)
        else:
            write_table(Path(self.location.address).expanduser(), chunks)


def write_table(path: Path, chunks: Chunks) -> None:
    with written_whole(path) as draft:
        _writer(path)(draft, chunks)


def _writer(path: Path) -> Callable[[Path, Chunks], None]:
    name = path.name.lower()
    if name.removesuffix(".gz").endswith((".csv", ".tsv")):
        return _write_text
    if name.endswith((".parquet", ".xlsx")):
        return _write_parquet if name.endswith(".parquet") else _write_sheet
    raise InputError(
        f"--output {path} must end in .csv, .tsv, .csv.gz, .parquet or .xlsx, or be a "
        "database's URL."
    )


def _write_text(path: Path, chunks: Chunks) -> None:
    name = path.name.lower()
    separator = "\t" if name.removesuffix(".gz").endswith(".tsv") else ","
    opener = gzip.open if name.endswith(".gz") else open
    with opener(path, "wt", encoding="utf-8", newline="") as file:
        for index, chunk in enumerate(chunks):
            file.write(as_csv(chunk, separator, with_header=index == 0))


def _write_parquet(path: Path, chunks: Chunks) -> None:
    tables = (_arrow_table(chunk) for chunk in chunks)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))


def _arrow_table(chunk: pd.DataFrame) -> pa.Table:
    """With types that do not hang on this chunk's cells, as the next must fit the same schema."""
    types: dict[str, Any] = {}
    for name, dtype in chunk.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            levels = dtype.categories.dtype
            types[name] = "Int64" if levels.kind in "iu" else "str" if levels == "O" else levels
        elif dtype == "O":
            types[name] = "str"
    return pa.Table.from_pandas(chunk.astype(types), preserve_index=False)


def _write_sheet(path: Path, chunks: Chunks) -> None:
    write_sheet(path, pd.concat(chunks, ignore_index=True))
