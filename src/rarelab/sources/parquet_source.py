"""A Parquet table as a source, whose parts can be read side by side."""

import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from rarelab.files import explained_lack_of_room
from rarelab.scratch import Scratch
from rarelab.settings import FileSettings
from rarelab.sources.parquet import ParquetTable, RowGroups, in_runs
from rarelab.sources.source import Batches, IsWanted, Part, Source, batch_rows
from rarelab.sources.spool import spool
from rarelab.sources.tidy import tidied

PART_ROWS = 250_000


class ParquetSource(Source):
    """A file or a folder. Files that are added to the folder later are not read."""

    is_typed = True

    def __init__(self, name: str, table: Path | ParquetTable, options: FileSettings) -> None:
        self.name, self._options = name, options
        self._table = ParquetTable.open(table, PART_ROWS) if isinstance(table, Path) else table

    @classmethod
    def spooled(cls, name: str, batches: Iterable[pa.RecordBatch], options: FileSettings) -> Self:
        """Read a stream once, into temporary files that last as long as the source."""
        with explained_lack_of_room():
            scratch = Scratch()
        source = cls(name, spool(batches, scratch.path, PART_ROWS), options)
        weakref.finalize(source, Scratch.remove, scratch)
        return source

    @property
    def estimated_rows(self) -> int:
        return self._table.rows

    @cached_property
    def columns(self) -> list[str]:
        return list(self._without_rows().columns)

    def check_unchanged(self) -> None:
        for file in dict.fromkeys(run.file for run in self._table.row_groups):
            file.check()

    def batches_where(self, column: str, is_wanted: IsWanted, numbers_in_order: bool) -> Batches:
        field, first_row = self._table.schema.field(self.columns.index(column)), 1
        with self.reading():
            for run in self._table.row_groups:
                for rows_before, chosen in run.where(field, is_wanted, numbers_in_order):
                    yield from self._part((chosen,), first_row + rows_before).batches()
                first_row += run.rows

    def parts(self) -> Iterator[Part]:
        # One large row group is read here, so that the workers can still share its batches.
        return iter(self._parts) if len(self._parts) > 1 else super().parts()

    def _read(self) -> Batches:
        if not self._table.rows:
            yield self._without_rows()
        for part in self._parts:
            yield from part.batches()

    def _read_until(self, is_too_long: Callable[[str, int, int], Any]) -> pd.DataFrame | None:
        if is_too_long(self.name, self._table.rows, len(self._table.schema)):
            return None
        return super()._read_until(is_too_long)

    @cached_property
    def _parts(self) -> list[Part]:
        parts, first_row, row_groups = [], 1, self._table.row_groups
        for places in in_runs([run.rows for run in row_groups], PART_ROWS):
            parts.append(self._part(tuple(row_groups[place] for place in places), first_row))
            first_row = parts[-1].rows.stop
        return parts

    def _part(self, runs: tuple[RowGroups, ...], first_row: int) -> Part:
        rows = range(first_row, first_row + sum(run.rows for run in runs))
        read = partial(_batches, runs, self._table.schema, first_row, self.name, self._options)
        return Part(rows, read, tuple(run.file for run in runs))

    def _without_rows(self) -> pd.DataFrame:
        return next(tidied([self._table.without_rows()], 1, self.name, self._options))


def _batches(
    runs: tuple[RowGroups, ...], schema: pa.Schema, first_row: int, name: str, options: FileSettings
) -> Batches:
    size = batch_rows(len(schema))
    frames = (frame for run in runs for frame in run.frames(schema, size))
    return tidied(_joined(frames, size // 2), first_row, name, options)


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
