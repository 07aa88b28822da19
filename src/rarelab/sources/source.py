"""The one way in for a table. Text files come back as text, cell for cell; roles come later.

A frame's index numbers its rows from 1, below the header, so that messages can name them.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from rarelab.errors import InputError, first_line
from rarelab.runtime.cells import number_pattern
from rarelab.settings import FileSettings
from rarelab.sources import limits
from rarelab.sources.arff import arff_rows
from rarelab.sources.delimited import delimited_cells, estimate_lines
from rarelab.sources.header import below_header, named
from rarelab.sources.parquet import ParquetTable, RowGroups, in_runs
from rarelab.sources.sheets import sheet_cells

BATCH_ROWS = 50_000
PART_ROWS = 250_000
_BATCH_CELLS = 4_000_000
_HEAD_ROWS = 20
_READ_WHOLE = (".arff", ".xlsx", ".xlsm", ".xls")

Addition = Callable[[pd.DataFrame], pd.DataFrame]


def as_frame(table: Any) -> pd.DataFrame:
    """A pandas or polars frame, or anything that pandas makes a table of."""
    try:
        return table.to_pandas() if hasattr(table, "to_pandas") else pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"A {type(table).__name__} is not a table ({first_line(error)}). "
            "Give a pandas or polars frame, or an array of two dimensions."
        ) from None


@dataclass(frozen=True)
class Part:
    """Consecutive rows that another process can read. Only with `files` can another machine."""

    rows: range
    batches: Callable[[], Iterable[pd.DataFrame]]
    files: tuple[RowGroups, ...] = ()


@dataclass(frozen=True, eq=False)
class Reader:
    """A file, a folder or a frame, whose rows can be read in batches any number of times.

    Rows without a filled cell are left out, unless it `keeps_blank_rows` so that scores stay in
    step with the file. Each of the `additions` adds
    columns to a batch, from files that only this machine has.
    """

    source: str | pd.DataFrame
    options: FileSettings
    keeps_blank_rows: bool = False
    additions: tuple[Addition, ...] = ()

    @property
    def name(self) -> str:
        return self.source if isinstance(self.source, str) else "The DataFrame"

    @property
    def is_typed(self) -> bool:
        """Whether the source tells numbers from text."""
        if isinstance(self.source, pd.DataFrame):
            return True
        return self._path.suffix.lower() in (".parquet", ".pq") or self._path.is_dir()

    @cached_property
    def estimated_rows(self) -> int:
        """The number of rows, which for a text file is judged by its beginning."""
        if isinstance(self.source, pd.DataFrame):
            return len(self.source)
        if self._path.suffix.lower() in _READ_WHOLE:
            return len(self._read_once)
        return self._parquet.rows if self._parquet else estimate_lines(self._path)

    @cached_property
    def head(self) -> pd.DataFrame:
        """The first few rows."""
        return next(self.batches()).head(_HEAD_ROWS).copy()

    @cached_property
    def columns(self) -> list[str]:
        """The names of the source's own columns. Of a Parquet file, no row is read for that."""
        if not self._parquet:
            return list(next(self._own_batches()).columns)
        return list(next(_tidied([self._parquet.without_rows()], 1, self.name, self.options)))

    def check(self) -> None:
        """Refuse now a table that cannot be opened. No row is read for that."""
        if isinstance(self.source, str):
            _ = self._path, self._parquet

    def whole(self) -> pd.DataFrame:
        """Read all rows at once, or refuse if they do not fit in memory."""
        frame = self._read_until(limits.check_size)
        assert frame is not None
        return frame

    def if_short(self) -> pd.DataFrame | None:
        """Read all rows at once, or return None as soon as the table turns out to be long."""
        return self._read_until(limits.is_long)

    def batches(self) -> Iterator[pd.DataFrame]:
        """Yield at least one frame, even for a table without rows."""
        return _with_columns(self._own_batches, self.additions)

    def with_added_columns(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add the additions' columns to any of the source's rows, which keep their numbers."""
        return next(_with_columns(lambda: [rows], self.additions))

    def batches_where(
        self, column: str, is_wanted: Callable[[pd.Series], bool], numbers_in_order: bool
    ) -> Iterator[pd.DataFrame]:
        """Yield the batches, but skip each Parquet row group that is not wanted.

        `is_wanted` gets some cells of a row group's `column`, with the least and the greatest among
        them. Unless `numbers_in_order`, numbers are codes, such as 31012024, and it gets them all.
        """
        if not self._parquet:
            yield from self._own_batches()
            return
        schema, first_row = self._parquet.schema, 1
        field = schema.field(self.columns.index(column))
        for run in self._parquet.row_groups:
            for rows_before, chosen in run.where(field, is_wanted, numbers_in_order):
                start = first_row + rows_before
                yield from _parquet_batches((chosen,), schema, start, self.name, self.options)
            first_row += run.rows

    def parts(self) -> Iterator[Part]:
        """Divide the rows among workers. What cannot be read in pieces is read here."""
        if self._parquet and len(parts := self._parquet_parts()) > 1:
            for part in parts:
                if self.additions:
                    part = Part(part.rows, partial(_with_columns, part.batches, self.additions))
                yield part
            return
        for batch in filter(len, self.batches()):
            yield Part(range(batch.index.start, batch.index.stop), partial(list, [batch]))

    def _own_batches(self) -> Iterator[pd.DataFrame]:
        if isinstance(self.source, pd.DataFrame):
            yield from _tidied(_slices(self.source), 1, self.name, self.options)
        elif self._parquet and self._parquet.rows:
            for part in self._parquet_parts():
                yield from part.batches()
        elif self._parquet:
            yield from _tidied([self._parquet.without_rows()], 1, self.name, self.options)
        else:
            yield from self._text_batches()

    @cached_property
    def _path(self) -> Path:
        path = Path(self.name).expanduser()
        if not path.exists():
            raise InputError(f"There is no file {path.resolve()}. Check the path.")
        return path

    @cached_property
    def _parquet(self) -> ParquetTable | None:
        if isinstance(self.source, pd.DataFrame) or not self.is_typed:
            return None
        return ParquetTable.open(self._path, PART_ROWS)

    def _read_until(self, is_too_long: Callable[[str, int, int], Any]) -> pd.DataFrame | None:
        if isinstance(self.source, pd.DataFrame):
            if is_too_long(self.name, *self.source.shape):
                return None
            return self.with_added_columns(next(_tidied([self.source], 1, self.name, self.options)))
        if (known := self._parquet) and is_too_long(self.name, known.rows, len(known.schema)):
            return None
        batches = []
        for batch in self.batches():
            if is_too_long(self.name, batch.index.stop - 1, batch.shape[1]):
                return None
            batches.append(batch)
        return pd.concat(batches)

    def _parquet_parts(self) -> list[Part]:
        assert self._parquet
        parts, first_row, schema = [], 1, self._parquet.schema
        row_groups = self._parquet.row_groups
        for run in in_runs([each.rows for each in row_groups], PART_ROWS):
            files = tuple(row_groups[place] for place in run)
            rows = range(first_row, first_row + sum(each.rows for each in files))
            read = partial(_parquet_batches, files, schema, first_row, self.name, self.options)
            parts.append(Part(rows, read, files))
            first_row = rows.stop
        return parts

    def _text_batches(self) -> Iterator[pd.DataFrame]:
        try:
            yield from _tidied(self._text_frames(), 1, self.name, self.options)
        except MemoryError:
            raise
        except UnicodeError:
            raise InputError(
                f"Cannot read {self.name}: its text is in another encoding. Name it with "
                "--encoding, such as cp1252, cp949 or utf-16; or, if it is not a text file, give "
                "it its proper ending."
            ) from None
        except (pa.ArrowException, OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"Cannot read {self.name}: {first_line(error).rstrip('.')}. Check that it is a "
                f"whole {self._path.suffix} file."
            ) from None

    def _text_frames(self) -> Iterator[pd.DataFrame]:
        path, options, drops_blank = self._path, self.options, not self.keeps_blank_rows
        if path.suffix.lower() in _READ_WHOLE:
            return _slices(self._read_once)
        cells = delimited_cells(path, options, BATCH_ROWS)
        return below_header(cells, str(path), options, drops_blank)

    @cached_property
    def _read_once(self) -> pd.DataFrame:
        """A sheet or an ARFF file, which can only be read whole, and slowly."""
        path, options, drops_blank = self._path, self.options, not self.keeps_blank_rows
        if path.suffix.lower() == ".arff":
            return arff_rows(path, options)
        (frame,) = below_header(sheet_cells(path, options), str(path), options, drops_blank)
        return frame.infer_objects()


def _with_columns(
    batches: Callable[[], Iterable[pd.DataFrame]], additions: tuple[Addition, ...]
) -> Iterator[pd.DataFrame]:
    for batch in batches():
        for add_columns in additions:
            batch = add_columns(batch)
        yield batch


def _batch_rows(columns: int) -> int:
    return min(BATCH_ROWS, _BATCH_CELLS // max(columns, 1))


def _slices(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    step = _batch_rows(frame.shape[1])
    return (frame.iloc[start : start + step] for start in range(0, len(frame) or 1, step))


def _parquet_batches(
    files: tuple[RowGroups, ...],
    schema: pa.Schema,
    first_row: int,
    source: str,
    options: FileSettings,
) -> Iterator[pd.DataFrame]:
    size = _batch_rows(len(schema))
    frames = (frame for each in files for frame in each.frames(schema, size))
    return _tidied(_joined(frames, size // 2), first_row, source, options)


def _joined(frames: Iterator[pd.DataFrame], least_rows: int) -> Iterator[pd.DataFrame]:
    """Join the frames of small files, because each batch has a fixed cost."""
    waiting: list[pd.DataFrame] = []
    for frame in frames:
        waiting.append(frame)
        if sum(map(len, waiting)) >= least_rows:
            yield pd.concat(waiting)
            waiting = []
    if waiting:
        yield pd.concat(waiting)


def _tidied(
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
        if not (isinstance(cell, str) and (found := pattern.fullmatch(cell.strip()))):
            return cell
        if options.thousands is None and "." in found["whole"]:
            raise InputError(
                f"Column {column.name!r} has {cell!r} in row {(column == cell).idxmax()}, but the "
                "decimal mark is a comma. If the point separates thousands, pass --thousands '.'."
            )
        rest = found.string[found.end("whole") :].replace(",", ".")
        return found["before"] + re.sub(r"\D", "", found["whole"]) + rest

    frame = frame.copy()
    for name, column in frame.select_dtypes(["str", "object"]).items():
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        cells = pd.array([tidy(cell, column) for cell in distinct], dtype=column.dtype)
        frame[name] = cells.take(codes)
    return frame
