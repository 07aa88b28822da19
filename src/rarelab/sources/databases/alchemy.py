"""SQLite, and any other database that SQLAlchemy has a driver for. Rows come as Python objects."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from rarelab.sources.databases.base import Database, Table
from rarelab.sources.source import batch_rows

_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "SET SESSION TRANSACTION READ ONLY",
    "mariadb": "SET SESSION TRANSACTION READ ONLY",
}
_WITH_TRANSACTIONAL_DDL = ("postgresql", "sqlite", "mssql")
_LOCK_SECONDS = 30


class Alchemy(Database):
    def __init__(self, url: Any, writes: bool, **options: Any) -> None:
        self._connection = sa.create_engine(url, poolclass=sa.NullPool, **options).connect()
        self._dialect, self._catalog = self._connection.dialect, sa.inspect(self._connection)
        self.rolls_back_ddl = self._dialect.name in _WITH_TRANSACTIONAL_DDL
        if not writes and (statement := _READ_ONLY.get(self._dialect.name)):
            self.execute(statement)

    def close(self) -> None:
        self._connection.close()

    def execute(self, statement: str) -> None:
        self._run(statement)

    def commit(self) -> None:
        self._connection.commit()

    def _run(self, statement: str, **options: Any) -> Any:
        """Send a statement as it is, so that a % or a : in it marks no parameter."""
        options["no_parameters"] = True
        return self._connection.exec_driver_sql(statement, execution_options=options)

    def batches(self, select: str) -> Iterator[pa.RecordBatch]:
        with self._run(select, stream_results=True) as result:
            names, is_empty = list(result.keys()), True
            for rows in result.partitions(batch_rows(len(names))):
                is_empty = False
                yield pa.RecordBatch.from_arrays([*map(_array, zip(*rows, strict=True))], names)
        if is_empty:
            yield pa.RecordBatch.from_arrays([pa.nulls(0)] * len(names), names)

    def default_schemas(self) -> list[str]:
        return [self._catalog.default_schema_name or ""]

    def schemas(self) -> list[str]:
        return self._catalog.get_schema_names()

    def table_names(self, schema: str) -> list[str]:
        names = self._catalog.get_table_names(schema or None)
        with suppress(NotImplementedError):
            names = names + self._catalog.get_view_names(schema or None)
            names = names + self._catalog.get_materialized_view_names(schema or None)
        return names

    def primary_key(self, table: Table) -> list[str]:
        return self._catalog.get_pk_constraint(*table)["constrained_columns"]

    def definition(self, table: Table) -> str:
        with suppress(sa.exc.NoSuchTableError, NotImplementedError):
            return self._catalog.get_view_definition(*table)
        return ""

    def column_types(self, table: Table) -> pa.Schema:
        columns = self._catalog.get_columns(*table)
        return pa.schema({column["name"]: _arrow_type(column["type"]) for column in columns})

    def quoted(self, name: str) -> str:
        """Quote a name as the dialect does, but for a statement without parameters."""
        preparer = self._dialect.identifier_preparer
        quoted = preparer.quote(name)
        return quoted.replace("%%", "%") if "%%" in preparer.quote("%") else quoted

    def create(self, table: Table, rows: pa.RecordBatchReader) -> None:
        self._table(table, rows.schema).create(self._connection)
        try:
            self.append(table, rows)
        except BaseException:
            if not self.rolls_back_ddl:
                self._connection.rollback()
                self._table(table, rows.schema).drop(self._connection)
            raise

    def append(self, table: Table, rows: pa.RecordBatchReader) -> None:
        insert = self._table(table, rows.schema).insert()
        for batch in filter(len, rows):
            self._connection.execute(insert, batch.to_pylist())

    def _table(self, table: Table, schema: pa.Schema) -> sa.Table:
        columns = (sa.Column(field.name, _sql_type(field.type)) for field in schema)
        return sa.Table(table.name, sa.MetaData(), *columns, schema=table.schema or None)


class Sqlite(Alchemy):
    """ADBC's driver would be faster, but fails on a column that holds values of several types."""

    def __init__(self, url: Any, writes: bool) -> None:
        file = Path(url.database).resolve().as_uri() + ("" if writes else "?mode=ro")
        connection = sqlite3.connect(file, _LOCK_SECONDS, isolation_level=None, uri=True)
        connection.set_progress_handler(lambda: 0, 10**6)  # lets Ctrl-C stop a long query
        super().__init__("sqlite://", writes, creator=lambda: connection)
        # Left to itself, the driver would begin no transaction for a CREATE or a DROP.
        self.execute("BEGIN IMMEDIATE" if writes else "BEGIN")

    def append(self, table: Table, rows: pa.RecordBatchReader) -> None:
        names = ", ".join(map(self.quoted, rows.schema.names))
        marks = ", ".join("?" * len(rows.schema))
        insert = f"INSERT INTO {self.quoted_table(table)} ({names}) VALUES ({marks})"
        for batch in filter(len, rows):
            cells = zip(*map(_for_sqlite, batch.columns), strict=True)
            self._connection.exec_driver_sql(insert, list(cells))

    def _table(self, table: Table, schema: pa.Schema) -> sa.Table:
        # SQLite would round a decimal of many digits, such as an id, to a float.
        fields = (f.with_type(pa.string()) if _is_long_decimal(f.type) else f for f in schema)
        return super()._table(table, pa.schema(fields))


def _is_long_decimal(kind: pa.DataType) -> bool:
    return bool(pa.types.is_decimal(kind) and kind.scale == 0 and kind.precision > 18)


def _for_sqlite(cells: pa.Array) -> list[Any]:
    if cells.type == pa.uuid():
        return [cell and str(cell) for cell in cells.to_pylist()]
    is_native = not (pa.types.is_temporal(cells.type) or pa.types.is_decimal(cells.type))
    return list((cells if is_native else cells.cast(pa.string())).to_pylist())


def _array(cells: Sequence[Any]) -> pa.Array:
    """Type a column by its cells. It is text if they have no one type that holds them exactly."""
    with suppress(pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
        if not pa.types.is_struct((array := pa.array(cells, from_pandas=True)).type):
            return array
    return pa.array([cell if cell is None else _text(cell) for cell in cells], pa.string())


def _text(cell: Any) -> str:
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return cell.hex() if isinstance(cell, bytes) else str(cell)


def _sql_type(kind: pa.DataType) -> Any:
    types = pa.types
    if types.is_decimal(kind):
        return sa.Numeric(kind.precision, kind.scale)
    if types.is_timestamp(kind):
        return sa.DateTime(timezone=bool(kind.tz))
    by_test = {
        types.is_boolean: sa.Boolean,
        types.is_integer: sa.BigInteger,
        types.is_floating: sa.Double,
        types.is_date: sa.Date,
        types.is_time: sa.Time,
        types.is_duration: sa.Interval,
        types.is_binary: sa.LargeBinary,
        pa.uuid().equals: sa.Uuid,
    }
    return next((sql for test, sql in by_test.items() if test(kind)), sa.Text)


def _arrow_type(kind: Any) -> pa.DataType:
    """Return a type of the same family, such as whole numbers, text or times."""
    families = {
        sa.Boolean: pa.bool_(),
        sa.Integer: pa.int64(),
        sa.Float: pa.float64(),
        sa.Numeric: pa.float64(),
        sa.String: pa.string(),
        sa.Date: pa.date32(),
        sa.DateTime: pa.timestamp("us"),
    }
    return next((arrow for sql, arrow in families.items() if isinstance(kind, sql)), pa.null())
