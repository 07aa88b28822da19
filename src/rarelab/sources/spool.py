"""Copying a stream of Arrow batches to temporary Parquet files, which can be read many times."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from rarelab.errors import InputError, first_line
from rarelab.files import explained_lack_of_room
from rarelab.sources.arrow_types import plain_table
from rarelab.sources.parquet import ParquetTable, RowGroups
from rarelab.sources.snapshot import Snapshot

_PART_BYTES = 64 * 2**20


def spool(batches: Iterable[pa.RecordBatch], folder: Path, part_rows: int) -> ParquetTable:
    """Write at least one batch to a folder. A column whose type varies gets its widest type."""
    written: list[Future[tuple[RowGroups, pa.Schema]]] = []
    with ThreadPoolExecutor(1) as writer:  # so that the server need not wait for the disk
        for number, part in enumerate(_parts(batches, part_rows)):
            if written:
                written[-1].result()
            written.append(writer.submit(_write, part, folder / f"{number}.parquet"))
    runs, schemas = zip(*(part.result() for part in written), strict=True)
    files = {run.file.path: schema for run, schema in zip(runs, schemas, strict=True)}
    widest = pa.schema({name: _widest(name, files) for name in schemas[0].names})
    return ParquetTable(widest, [run for run in runs if run.rows])


def _write(part: pa.Table, path: Path) -> tuple[RowGroups, pa.Schema]:
    part = plain_table(part)
    with explained_lack_of_room():
        pq.write_table(  # for speed alone, as the files are soon removed
            part,
            path,
            row_group_size=max(len(part), 1),
            compression="none",
            use_dictionary=False,
            write_statistics=False,
            store_decimal_as_integer=True,
        )
    return RowGroups(Snapshot.of(path), [0], len(part), {}), part.schema


def _parts(batches: Iterable[pa.RecordBatch], part_rows: int) -> Iterator[pa.Table]:
    """Join batches of equal types, and cut them into parts of a bounded size."""
    for schema, alike in groupby(batches, lambda batch: batch.schema):
        waiting = schema.empty_table()
        for batch in alike:
            waiting = pa.concat_tables([waiting, pa.table(batch)])
            while len(waiting) > part_rows or waiting.nbytes > _PART_BYTES:
                yield waiting[:part_rows]
                waiting = waiting[part_rows:] if len(waiting) > part_rows else schema.empty_table()
        yield waiting


def _widest(name: str, files: dict[Path, pa.Schema]) -> pa.DataType:
    """Find a type that holds all cells of a column exactly. That is text, if no other does."""
    types = {path: schema.field(name).type for path, schema in files.items()}

    def holding_all(kind: pa.DataType) -> pa.DataType:
        for path in [path for path in types if types[path] not in (kind, pa.null())]:
            pq.read_table(path, columns=[name]).column(0).cast(kind)
        return kind

    try:
        schemas = [pa.schema({name: kind}) for kind in dict.fromkeys(types.values())]
        return holding_all(pa.unify_schemas(schemas, promote_options="permissive").types[0])
    except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError):
        pass
    try:
        return holding_all(pa.large_string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise InputError(
            f"Column {name!r} holds values of several types ({first_line(error)}). Cast it to one "
            "type in a query, or leave it out there."
        ) from None
