"""PostgreSQL through ADBC, which copies rows in the server's binary format."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import pyarrow as pa
import pyarrow.compute as pc

from rarelab.sources.arrow_types import at_least_one
from rarelab.sources.databases.base import Database, Table, subquery

# Without these, a server that has gone silent would be waited for without end.
_PATIENCE = {"connect_timeout": 15, "keepalives_idle": 30, "keepalives_interval": 5}
_STAGED = "rarelab_staged_rows"
_MOST_DIGITS, _DIGITS_OF_INT64 = 38, 18
_TYPMOD_OFFSET = 4

T = TypeVar("T")


class Postgres(Database):
    def __init__(self, url: Any, writes: bool) -> None:
        from adbc_driver_postgresql import dbapi

        options = {name: str(value) for name, value in _PATIENCE.items()} | dict(url.query)
        uri = url.set(drivername="postgresql", query={}).render_as_string(hide_password=False)
        # SQLAlchemy leaves a space as it is, or writes it as +. libpq takes neither.
        query = urlencode(options, doseq=True, quote_via=quote)
        self._connection = dbapi.connect(f"{uri.replace(' ', '%20')}?{query}")
        if not writes:
            self.execute("SET TRANSACTION READ ONLY")
            # Or a scan may begin where another is, and the same table come in another order.
            self.execute("SET LOCAL synchronize_seqscans = off")

    def close(self) -> None:
        self._connection.close()

    def execute(self, statement: str) -> None:
        with self._connection.cursor() as cursor:
            cursor.adbc_statement.set_sql_query(statement)
            self._waited_for(cursor.adbc_statement.execute_update)

    def commit(self) -> None:
        self._connection.commit()

    def batches(self, select: str) -> Iterator[pa.RecordBatch]:
        with self._connection.cursor() as cursor:
            reader = self._waited_for(lambda: cursor.execute(select).fetch_record_batch())
            batches = at_least_one(reader)
            while (batch := self._waited_for(lambda: next(batches, None))) is not None:
                yield batch

    def _waited_for(self, work: Callable[[], T]) -> T:
        """Call the driver on a thread, as it would hold back Ctrl-C until the server answers."""
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(work)
            try:
                return future.result()
            except KeyboardInterrupt:
                self._connection.adbc_cancel()
                raise

    def exact_batches(self, select: str) -> Iterator[pa.RecordBatch]:
        fields = list(self.schema_of(select))
        cells = ", ".join(
            f"{self._readable(field)} AS {self.quoted(field.name)}" for field in fields
        )
        for batch in self.batches(f"SELECT {cells} FROM {subquery(select)}"):
            columns = [
                _decimals(cells.storage, field) if _type(field) in ("numeric", "money") else cells
                for cells, field in zip(batch.columns, fields, strict=True)
            ]
            yield pa.RecordBatch.from_arrays(columns, batch.schema.names)

    def _readable(self, field: pa.Field) -> str:
        """Have the server convert a column that the driver would misread."""
        name, kind = self.quoted(field.name), _type(field)
        if kind in ("date", "timestamp", "timestamptz"):  # infinity would wrap around
            finite = f"WHEN {name} IS NULL OR isfinite({name}) THEN {name}"
            return f"CASE {finite} WHEN {name} > 'epoch' THEN '9999-12-31' ELSE '0001-01-01' END"
        if kind == "money":
            return f"{name}::numeric"
        is_unknown = isinstance(field.type, pa.OpaqueType) and kind != "numeric"
        return f"{name}::text" if is_unknown or kind == "bpchar" else name

    def default_schemas(self) -> list[str]:
        return self.names("SELECT unnest(current_schemas(false))::text")

    def schemas(self) -> list[str]:
        select = (
            "SELECT nspname::text FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)'"
        )
        return self.names(select)

    def table_names(self, schema: str) -> list[str]:
        select = (
            "SELECT relname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace "
            f"WHERE nspname = {self.literal(schema)} AND relkind IN ('r', 'p', 'v', 'm', 'f')"
        )
        return self.names(select)

    def primary_key(self, table: Table) -> list[str]:
        select = (
            "SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND "
            f"attnum = ANY(indkey) WHERE indrelid = {self._oid(table)} AND indisprimary "
            "ORDER BY attnum"
        )
        return self.names(select)

    def definition(self, table: Table) -> str:
        select = (
            f"SELECT pg_get_viewdef({(oid := self._oid(table))}) UNION ALL "
            f"SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = {oid}"
        )
        return " ".join(text or "" for (text,) in self.rows(select))

    def _oid(self, table: Table) -> str:
        return f"{self.literal(self.quoted_table(table))}::regclass"

    def literal(self, value: str | int) -> str:
        text = super().literal(value)
        return "E" + text.replace("\\", "\\\\") if "\\" in text else text

    def column_types(self, table: Table) -> pa.Schema:
        return pa.schema(
            field.with_type(pa.decimal128(_MOST_DIGITS, 1)) if _type(field) == "numeric" else field
            for field in super().column_types(table)
        )

    def create(self, table: Table, rows: pa.RecordBatchReader) -> None:
        self._ingest(table.name, rows, "create", db_schema_name=table.schema)

    def append(self, table: Table, rows: pa.RecordBatchReader) -> None:
        stored, given = super().column_types(table), rows.schema
        if all(_is_copied_as_it_is(field, stored.field(field.name)) for field in given):
            self._ingest(table.name, rows, "append", db_schema_name=table.schema)
            return
        # A binary copy converts nothing, so the server converts from a temporary table.
        self._ingest(_STAGED, rows, "create", temporary=True)
        types = dict(
            self.rows(
                "SELECT attname::text, format_type(atttypid, NULL) FROM pg_attribute "
                f"WHERE attrelid = {self._oid(table)}"
            )
        )
        names = [*map(self.quoted, given.names)]
        # A cast to a type of text would cut a long cell off, where an assignment refuses it.
        cells = [
            name
            if _type(stored.field(field.name)) in ("text", "varchar", "bpchar")
            else f"{name}::text::{types[field.name]}"
            for name, field in zip(names, given, strict=True)
        ]
        self.execute(
            f"INSERT INTO {self.quoted_table(table)} ({', '.join(names)}) "
            f"SELECT {', '.join(cells)} FROM pg_temp.{_STAGED}"
        )
        self.execute(f"DROP TABLE pg_temp.{_STAGED}")

    def clear(self, table: Table) -> None:
        self.execute(f"TRUNCATE {self.quoted_table(table)}")

    def _ingest(self, name: str, rows: pa.RecordBatchReader, mode: Any, **where: Any) -> None:
        with self._connection.cursor() as cursor:
            self._waited_for(lambda: cursor.adbc_ingest(name, rows, mode, **where))


def _type(field: pa.Field) -> str:
    return str(field.metadata[b"POSTGRESQL:type"].decode())


def _is_copied_as_it_is(given: pa.Field, stored: pa.Field) -> bool:
    if given.type in (pa.string(), pa.large_string()):
        return _type(stored) in ("text", "varchar")
    return bool(given.type == stored.type) and _type(stored) != "money"


def _decimals(text: pa.Array, field: pa.Field) -> pa.Array:
    """Read the driver's text of a numeric column. Too many digits make floats, or stay an id."""
    if (typmod := int(field.metadata.get(b"POSTGRESQL:typmod", -1)) - _TYPMOD_OFFSET) > 0:
        with suppress(ValueError):  # it holds NaN, or declares more digits than Arrow has
            return text.cast(pa.decimal128(typmod >> 16, typmod & 0xFFFF))
    text = pc.if_else(pc.equal(text, "nan"), None, text)
    length, point = pc.binary_length(text), pc.find_substring(text, ".")
    whole = pc.if_else(pc.less(point, 0), length, point)
    scale = max((pc.max(pc.subtract(length, whole)).as_py() or 0) - 1, 0)
    digits = max((pc.max(whole).as_py() or 0) + scale, _DIGITS_OF_INT64)
    is_infinite = pc.any(pc.ends_with(text, "inf")).as_py()
    if digits <= _MOST_DIGITS and not is_infinite:
        return text.cast(pa.decimal128(digits, scale))
    return text.cast(pa.float64()) if scale or is_infinite else text
