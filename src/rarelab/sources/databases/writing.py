"""Writing rows to a table in one transaction, so that it has all of them or is as it was."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa

from rarelab.errors import InputError, listing
from rarelab.files import overlaps, scratch_folder
from rarelab.locations import Location, flag
from rarelab.sources.databases import catalog
from rarelab.sources.databases.base import Database, Table
from rarelab.sources.databases.connecting import connected

_LONGEST_NAME_BYTES = 63  # PostgreSQL cuts a longer name off without a word


@dataclass(frozen=True)
class TableWriter:
    """`inputs` are the tables that the command reads, which it must leave as they are."""

    location: Location
    if_exists: str
    inputs: list[Location]

    def check(self) -> None:
        """Refuse now what would otherwise fail after minutes of work."""
        if not self.location.path or self.location.path.exists():
            with connected(self.location, writes=True) as database:
                self._existing(database)

    def write(self, tables: Iterable[pa.Table]) -> None:
        """Gather all rows in a file first, so that the table is locked only for their copy."""
        with scratch_folder() as folder:
            tables, path = map(_storable, tables), str(folder / "rows.arrow")
            first = next(tables)
            with pa.ipc.new_stream(path, first.schema) as file:
                for table in chain([first], tables):
                    file.write_table(table)
            with connected(self.location, writes=True) as database, pa.OSFile(path) as rows:
                self._load(database, pa.ipc.open_stream(rows))
                database.commit()

    def _existing(self, database: Database) -> Table | None:
        name = str(self.location.table)
        if not (table := catalog.find_table(database, name)):
            self._check_names([catalog.new_table(database, name).name])
            return None
        for source in filter(self._may_share_database, self.inputs):
            if self._would_change(database, table, source):
                raise InputError(
                    f"--output-table {name} holds rows that {flag(source.role)} reads, and those "
                    "are never changed. Choose another name."
                )
        if self.if_exists == "fail":
            raise InputError(
                f"{self.location.title} exists. Pass --if-exists append or --if-exists replace, "
                "or name another --output-table."
            )
        return table

    def _may_share_database(self, source: Location) -> bool:
        """Go by the database's name alone, because a server has many addresses, and replicas."""
        if not source.is_database:
            return False
        if source.path and self.location.path:
            return overlaps(self.location.path, source.path)
        urls = [location.database_url() for location in (source, self.location)]
        is_same_kind = len({url.get_backend_name().removesuffix("ql") for url in urls}) == 1
        return is_same_kind and len({url.database for url in urls if url.database}) <= 1

    def _would_change(self, database: Database, table: Table, source: Location) -> bool:
        """A query may look into the table that is appended to, for the rows that are not scored."""
        if source.query:
            first = source.name if self.if_exists != "replace" else source.query
            return catalog.holds_rows_of(database, table, first)
        read = None
        with suppress(InputError):  # the source is then in another database of the same name
            read = catalog.table_to_read(database, source)
        if not read or read == table or self.if_exists != "replace":
            return read == table
        pairs = ((table, read), (read, table))
        return any(catalog.holds_rows_of(database, a, database.definition(b)) for a, b in pairs)

    def _load(self, database: Database, rows: pa.RecordBatchReader) -> None:
        self._check_names(rows.schema.names)
        if not (table := self._existing(database)):
            database.create(catalog.new_table(database, str(self.location.table)), rows)
            return
        stored = database.column_types(table)
        misfit = _misfit(rows.schema, stored, is_strict=self.if_exists == "replace")
        if not misfit:  # a table that is emptied keeps its grants, indexes and views
            if self.if_exists == "replace":
                database.clear(table)
            database.append(table, rows)
        elif self.if_exists == "replace" and database.rolls_back_ddl:
            database.execute(f"DROP TABLE {database.quoted_table(table)}")
            database.create(table, rows)
        else:
            raise InputError(
                f"{self.location.title} {misfit}. Change the table, or name another --output-table."
            )

    def _check_names(self, names: list[str]) -> None:
        long = [name for name in names if len(name.encode()) > _LONGEST_NAME_BYTES]
        if long and self.location.scheme.startswith("postgres"):
            raise InputError(
                f"PostgreSQL takes names of up to {_LONGEST_NAME_BYTES} bytes, and {listing(long)} "
                "is longer. Shorten it."
            )


def _misfit(given: pa.Schema, stored: pa.Schema, is_strict: bool) -> str | None:
    """Say why a table cannot take some rows. If `is_strict`, it must have just their columns."""
    if absent := [name for name in given.names if name not in stored.names]:
        return f"lacks the columns {listing(absent)}, and has {listing(stored.names)}"
    if is_strict and (others := [name for name in stored.names if name not in given.names]):
        return f"has the further columns {listing(others)}"
    for field in given:
        new, old = _family(field.type), _family(stored.field(field.name).type)
        if (new, old) == ("fractions", "whole numbers"):
            return f"would round the fractions of {field.name!r} to whole numbers"
        if is_strict and old and new != old and (new, old) != ("whole numbers", "fractions"):
            return f"holds {old} in {field.name!r}, where the new rows have {new or 'other values'}"
    return None


def _family(kind: pa.DataType) -> str | None:
    types = pa.types
    if types.is_integer(kind) or (types.is_decimal(kind) and not kind.scale):
        return "whole numbers"
    families = {
        types.is_floating: "fractions",
        types.is_decimal: "fractions",
        types.is_boolean: "booleans",
        types.is_temporal: "times",
        types.is_string: "text",
        types.is_large_string: "text",
    }
    return next((family for test, family in families.items() if test(kind)), None)


def _storable(table: pa.Table) -> pa.Table:
    """Convert the types that databases lack."""
    wider = {pa.uint64(): pa.decimal128(20, 0), pa.date64(): pa.date32()}
    return table.cast(pa.schema((f.name, wider.get(f.type, f.type)) for f in table.schema))
