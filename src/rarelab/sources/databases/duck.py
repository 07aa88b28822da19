"""DuckDB through its own package, which gives and takes Arrow batches."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from rarelab.sources.arrow_types import at_least_one
from rarelab.sources.databases.base import Database, Table
from rarelab.sources.source import BATCH_ROWS

_NEW_ROWS = "rarelab_new_rows"
_READ_AS_TEXT = ("BIGNUM", "BIT", "UHUGEINT", "UNION")  # Arrow has no type for all of these


class Duck(Database):
    def __init__(self, url: Any, writes: bool) -> None:
        import duckdb

        path, config = url.database or ":memory:", dict(url.query)
        try:
            self._connection = duckdb.connect(path, not writes and path != ":memory:", config)
        except duckdb.ConnectionException:  # the caller's notebook has the file open for writing
            self._connection = duckdb.connect(path, config=config)
        self.execute("BEGIN" if writes else "BEGIN READ ONLY")

    def close(self) -> None:
        self._connection.close()

    def execute(self, statement: str) -> None:
        self._connection.execute(statement)

    def batches(self, select: str) -> Iterator[pa.RecordBatch]:
        return at_least_one(self._connection.sql(select).to_arrow_reader(BATCH_ROWS))

    def exact_batches(self, select: str) -> Iterator[pa.RecordBatch]:
        result = self._connection.sql(select)
        cells = [
            f"{name}::VARCHAR AS {name}" if str(kind).startswith(_READ_AS_TEXT) else name
            for name, kind in zip(map(self.quoted, result.columns), result.types, strict=True)
        ]
        return at_least_one(result.project(", ".join(cells)).to_arrow_reader(BATCH_ROWS))

    def schema_of(self, select: str) -> pa.Schema:
        schema, types = super().schema_of(select), self._connection.sql(select).types
        return pa.schema(
            field.with_type(pa.uuid()) if kind == "UUID" else field
            for field, kind in zip(schema, types, strict=True)
        )

    def default_schemas(self) -> list[str]:
        return ["main"]

    def table_names(self, schema: str) -> list[str]:
        select = (
            "SELECT table_name FROM information_schema.tables WHERE table_catalog = "
            f"current_database() AND table_schema = {self.literal(schema)}"
        )
        return self.names(select)

    def primary_key(self, table: Table) -> list[str]:
        select = (
            "SELECT unnest(constraint_column_names) FROM duckdb_constraints() "
            f"WHERE constraint_type = 'PRIMARY KEY' AND {self._is(table, 'table_name')}"
        )
        return self.names(select)

    def definition(self, table: Table) -> str:
        views = self.rows(f"SELECT sql FROM duckdb_views() WHERE {self._is(table, 'view_name')}")
        return " ".join(sql for (sql,) in views)

    def _is(self, table: Table, column: str) -> str:
        name, schema = self.literal(table.name), self.literal(table.schema or "main")
        return f"{column} = {name} AND schema_name = {schema}"

    def create(self, table: Table, rows: pa.RecordBatchReader) -> None:
        self._load(f"CREATE TABLE {self.quoted_table(table)} AS", rows)

    def append(self, table: Table, rows: pa.RecordBatchReader) -> None:
        self._load(f"INSERT INTO {self.quoted_table(table)} BY NAME", rows)

    def _load(self, statement: str, rows: pa.RecordBatchReader) -> None:
        self._connection.register(_NEW_ROWS, rows)
        self.execute(f"{statement} SELECT * FROM {_NEW_ROWS}")
