"""A table or a query as a source. One statement reads its rows, once, into temporary files."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

from rarelab.errors import InputError
from rarelab.locations import Location
from rarelab.settings import FileSettings
from rarelab.sources import limits
from rarelab.sources.databases.base import Database, subquery
from rarelab.sources.databases.catalog import table_to_read
from rarelab.sources.databases.connecting import connected
from rarelab.sources.header import named
from rarelab.sources.parquet_source import ParquetSource
from rarelab.sources.source import Batches, Part, Source

Bound = str | int
_COMMENTS = r"(?:\s|--[^\n']*(?:\n|$)|/\*[^']*?\*/)*"
_LAST_SEMICOLON = re.compile(rf"(?:;{_COMMENTS})+$")


class DatabaseSource(Source):
    """Opening it checks the table and finds its columns. The rows are read when first needed."""

    is_typed = True

    def __init__(self, location: Location, options: FileSettings) -> None:
        self.name, self._location, self._options = location.title, location, options
        with connected(location) as database:
            if location.query:
                self._select = _LAST_SEMICOLON.sub("", location.query)
            else:
                table = table_to_read(database, location)
                self._select = f"SELECT * FROM {database.quoted_table(table)}"
                self.primary_key = [name.strip() for name in database.primary_key(table)]
            schema = database.schema_of(self._select)
        limits.check_columns(self.name, len(schema))
        blank = named(pd.DataFrame(columns=schema.names), schema.names, self.name)
        self._extremes: dict[tuple[str, Bound | None], pd.Series] = {}
        self._names = dict(zip(blank.columns, schema.names, strict=True))
        self.uuids = [
            name for name, own in self._names.items() if schema.field(own).type == pa.uuid()
        ]

    @property
    def columns(self) -> list[str]:
        return list(self._names)

    @cached_property
    def _copy(self) -> Source:
        copy = self._spooled(lambda database: self._select)
        if not copy.estimated_rows and self._location.role != "history":
            fix = "Check its conditions." if self._location.query else "Check that it is loaded."
            raise InputError(f"{self.name} has no rows. {fix}")
        return copy

    @property
    def estimated_rows(self) -> int:
        return self._copy.estimated_rows

    def _read(self) -> Batches:
        return self._copy._read()

    def _read_until(self, is_too_long: Callable[[str, int, int], Any]) -> pd.DataFrame | None:
        return self._copy._read_until(is_too_long)

    def parts(self) -> Iterator[Part]:
        return self._copy.parts()

    def extremes(self, column: str, low: Bound | None = None) -> pd.Series:
        """Return the least and the greatest cell of a column, from any `low` on."""

        def select(database: Database) -> str:
            name = database.quoted(self._names[column])
            where = "" if low is None else f" WHERE {name} >= {database.literal(low)}"
            return f"SELECT min({name}) AS a, max({name}) AS b FROM {subquery(self._select)}{where}"

        if (column, low) not in self._extremes:  # without an index, each costs the server a scan
            ends = [cells for _, cells in self._spooled(select).whole().items()]
            self._extremes[column, low] = pd.concat(ends, ignore_index=True).rename(column)
        return self._extremes[column, low]

    def between(self, column: str, low: Bound, high: Bound) -> Source:
        """Read the rows from `low` up to `high`, and those that cannot be placed.

        The first rows and the last before `low` come too, as they tell what the table covers.
        """

        def select(database: Database) -> str:
            name, rows = database.quoted(self._names[column]), subquery(self._select)
            start, end = database.literal(low), database.literal(high)
            wanted = [f"{name} >= {start} AND {name} < {end}", f"{name} IS NULL"]
            wanted += [
                f"{name} = (SELECT {extreme}({name}) FROM {rows} WHERE {name} < {start})"
                for extreme in ("min", "max")
            ]
            if isinstance(low, str) and self.extremes(column).dtype == "str":
                spelling = re.sub(r"\d", "_", low) + "%"
                wanted.append(f"{name} NOT LIKE {database.literal(spelling)}")
            return f"SELECT * FROM {rows} WHERE {' OR '.join(wanted)}"

        return self._spooled(select)

    def _spooled(self, select: Callable[[Database], str]) -> Source:
        with connected(self._location) as database:
            batches = database.exact_batches(select(database))
            return ParquetSource.spooled(self.name, batches, self._options)
