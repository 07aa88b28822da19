"""A table as batches of rows. Text comes back as text, cell for cell, and roles come later.

A batch's index numbers its rows from 1, below the header, so that messages can name them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from rarelab.errors import InputError, first_line
from rarelab.runtime.ids import with_exact_ids
from rarelab.settings import FileSettings
from rarelab.sources import limits
from rarelab.sources.snapshot import Snapshot
from rarelab.sources.tidy import tidied

BATCH_ROWS = 50_000
_BATCH_CELLS = 4_000_000
_HEAD_ROWS = 20

Batches = Iterator[pd.DataFrame]
ChangeBatch = Callable[[pd.DataFrame], pd.DataFrame]
IsWanted = Callable[[pd.Series], bool]


@dataclass(frozen=True)
class Part:
    """Consecutive rows that another process can read. Only with `files` can another machine."""

    rows: range
    batches: Callable[[], Iterable[pd.DataFrame]]
    files: tuple[Snapshot, ...] = ()


class Source(ABC):
    """Rows that can be read any number of times, and are the same each time.

    A new kind of source needs only `estimated_rows` and `_read`. If it `is_typed`, it tells numbers
    from text.
    """

    name: str
    is_typed: bool
    primary_key: Sequence[str] = ()
    uuids: Sequence[str] = ()  # the columns whose text was stored as UUIDs

    @property
    @abstractmethod
    def estimated_rows(self) -> int: ...

    @abstractmethod
    def _read(self) -> Batches:
        """Yield at least one batch, even for a table without rows."""

    def check_unchanged(self) -> None:  # noqa: B027
        """Raise `TableChangedError` if the rows are no longer those that were opened."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Refuse a table that changes before or during a read. That explains any other fault."""
        self.check_unchanged()
        try:
            yield
        except InputError:
            self.check_unchanged()
            raise
        self.check_unchanged()

    def batches(self) -> Batches:
        with self.reading():
            yield from self._read()

    def batches_where(self, column: str, is_wanted: IsWanted, numbers_in_order: bool) -> Batches:
        """Yield the batches, but skip unwanted ones where that saves reading them.

        `is_wanted` gets some cells of a batch's `column`, with the least and the greatest among
        them. Unless `numbers_in_order`, numbers are codes, such as 31012024, and it gets them all.
        """
        return self.batches()

    def parts(self) -> Iterator[Part]:
        """Divide the rows among workers. What cannot be read in pieces is read here."""
        for batch in filter(len, self._read()):
            yield Part(range(batch.index[0], batch.index[-1] + 1), partial(list, [batch]))

    @cached_property
    def head(self) -> pd.DataFrame:
        """The first few rows."""
        return next(self.batches()).head(_HEAD_ROWS).copy()

    @property
    def columns(self) -> list[str]:
        """The names of the source's own columns."""
        return list(self.head.columns)

    @property
    def has_rows(self) -> bool:
        return not self.head.empty or any(not batch.empty for batch in self.batches())

    def whole(self) -> pd.DataFrame:
        """Read all rows at once, or refuse if they do not fit in memory."""
        frame = self._read_until(limits.check_size)
        assert frame is not None
        return frame

    def if_short(self) -> pd.DataFrame | None:
        """Read all rows at once, or return None as soon as the table turns out to be long."""
        return self._read_until(limits.is_long)

    def _read_until(self, is_too_long: Callable[[str, int, int], Any]) -> pd.DataFrame | None:
        batches, rows = [], 0
        for batch in self.batches():
            if is_too_long(self.name, rows := rows + len(batch), batch.shape[1]):
                return None
            batches.append(batch)
        return pd.concat(batches)


class FrameSource(Source):
    """Rows that are in memory. A shallow copy keeps them from the caller's later changes."""

    def __init__(
        self,
        frame: pd.DataFrame,
        options: FileSettings | None = None,
        name: str = "The DataFrame",
        is_typed: bool = True,
    ) -> None:
        self.name, self.is_typed = name, is_typed
        self._frame, self._options = frame.copy(deep=False), options or FileSettings()

    @property
    def estimated_rows(self) -> int:
        return len(self._frame)

    def _read(self) -> Batches:
        return tidied(_in_batches(self._frame), 1, self.name, self._options)

    def _read_until(self, is_too_long: Callable[[str, int, int], Any]) -> pd.DataFrame | None:
        if is_too_long(self.name, *self._frame.shape):
            return None
        return next(tidied([self._frame], 1, self.name, self._options))


class ReadSource(Source):
    """Rows that another source has given, under the numbers that they had there."""

    def __init__(self, frame: pd.DataFrame, name: str, is_typed: bool = True) -> None:
        self.name, self.is_typed, self._frame = name, is_typed, frame

    @property
    def estimated_rows(self) -> int:
        return len(self._frame)

    def _read(self) -> Batches:
        return _in_batches(self._frame)


class _ChangedSource(Source):
    """Another source, each of whose batches goes through a function."""

    def __init__(self, source: Source, change: ChangeBatch) -> None:
        self.name, self.is_typed = source.name, source.is_typed
        self.primary_key, self.uuids = source.primary_key, source.uuids
        self._source, self._change = source, change

    @property
    def estimated_rows(self) -> int:
        return self._source.estimated_rows

    @property
    def columns(self) -> list[str]:
        return self._source.columns

    def check_unchanged(self) -> None:
        self._source.check_unchanged()

    def _read(self) -> Batches:
        is_empty = True
        for batch in map(self._change, self._source._read()):
            if len(batch):
                is_empty = False
                yield batch
        if is_empty:
            yield batch

    def parts(self) -> Iterator[Part]:
        for part in self._source.parts():
            yield replace(part, batches=partial(_changed, part.batches, self._change))


def _changed(batches: Callable[[], Iterable[pd.DataFrame]], change: ChangeBatch) -> Batches:
    return filter(len, map(change, batches()))


class FilteredSource(_ChangedSource):
    """Those rows of another source that a function marks. They keep their numbers."""

    def __init__(self, source: Source, is_kept: Callable[[pd.DataFrame], np.ndarray]) -> None:
        super().__init__(source, partial(_filtered, is_kept))


def _filtered(is_kept: Callable[[pd.DataFrame], np.ndarray], batch: pd.DataFrame) -> pd.DataFrame:
    return batch[is_kept(batch)]


class ExtendedSource(_ChangedSource):
    """Another source, with further columns from files that only this machine has."""

    def add_columns(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Extend any of that source's rows, under their own numbers."""
        return self._change(rows)

    def parts(self) -> Iterator[Part]:
        return (replace(part, files=()) for part in super().parts())


def _in_batches(frame: pd.DataFrame) -> Batches:
    step = batch_rows(frame.shape[1])
    return (frame.iloc[n : n + step] for n in range(0, len(frame) or 1, step))


def batch_rows(columns: int) -> int:
    return min(BATCH_ROWS, _BATCH_CELLS // max(columns, 1))


def as_frame(table: Any) -> pd.DataFrame:
    """Convert a polars frame, or anything that pandas makes a table of. Long ids stay whole."""
    if isinstance(table, pd.DataFrame):
        return table.copy(deep=False)
    try:
        if not hasattr(table, "to_pandas"):
            return with_exact_ids(pd.DataFrame(table), lambda: pd.DataFrame(table, dtype=object))
        return with_exact_ids(table.to_pandas(), lambda: table.to_pandas(integer_object_nulls=True))
    except (ValueError, TypeError) as error:
        raise InputError(
            f"A {type(table).__name__} is not a table ({first_line(error)}). "
            "Give a pandas or polars frame, or an array of two dimensions."
        ) from None
