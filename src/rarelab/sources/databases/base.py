"""What RareLab asks of a database, whichever driver reaches it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyarrow as pa


class Table(NamedTuple):
    """A table or a view. Without a `schema`, the database finds it by its name alone."""

    name: str
    schema: str | None = None

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


class Database(ABC):
    """A connection with one transaction, which is rolled back unless it is committed."""

    rolls_back_ddl = True

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def execute(self, statement: str) -> None: ...

    def commit(self) -> None:
        self.execute("COMMIT")

    @abstractmethod
    def batches(self, select: str) -> Iterator[pa.RecordBatch]:
        """Yield at least one batch, even for a result without rows."""

    def exact_batches(self, select: str) -> Iterator[pa.RecordBatch]:
        """Yield the batches of a user's table, of whatever types."""
        return self.batches(select)

    def rows(self, select: str) -> list[tuple[Any, ...]]:
        columns = (batch.to_pydict().values() for batch in self.batches(select))
        return [row for cells in columns for row in zip(*cells, strict=True)]

    def names(self, select: str) -> list[str]:
        """Return the cells of a result with one column of text."""
        return [name for (name,) in self.rows(select)]

    def schema_of(self, select: str) -> pa.Schema:
        """Describe a result without computing it. Only a single SELECT statement gets through."""
        (batch, *_) = self.batches(f"SELECT * FROM {subquery(select)} WHERE 1 = 0")
        return batch.schema

    @abstractmethod
    def default_schemas(self) -> list[str]:
        """List the schemas in which a bare name is looked for, in order."""

    def schemas(self) -> list[str]:
        return self.names("SELECT schema_name FROM information_schema.schemata")

    @abstractmethod
    def table_names(self, schema: str) -> list[str]: ...

    @abstractmethod
    def primary_key(self, table: Table) -> list[str]: ...

    @abstractmethod
    def definition(self, table: Table) -> str:
        """Return a text that names the tables in which this one keeps its rows, as a view does."""

    def column_types(self, table: Table) -> pa.Schema:
        return self.schema_of(f"SELECT * FROM {self.quoted_table(table)}")

    @abstractmethod
    def create(self, table: Table, rows: pa.RecordBatchReader) -> None: ...

    @abstractmethod
    def append(self, table: Table, rows: pa.RecordBatchReader) -> None: ...

    def clear(self, table: Table) -> None:
        self.execute(f"DELETE FROM {self.quoted_table(table)}")

    def quoted(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def quoted_table(self, table: Table) -> str:
        return ".".join(self.quoted(part) for part in (table.schema, table.name) if part)

    def literal(self, value: str | int) -> str:
        return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)


def subquery(select: str) -> str:
    return f"({select}\n) q"  # its last line may end in a comment
