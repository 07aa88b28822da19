"""Arrow's columns as pandas', with types that are the same in every batch."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

_PLAIN_TYPES = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def plain_schema(schema: pa.Schema) -> pa.Schema:
    """Leave out pandas' unnamed index, and take a JSON, UUID or tensor column as it is stored."""
    return pa.schema(
        field.with_type(_plain(field.type))
        for field in schema
        if not field.name.startswith("__index_level_")
    )


def _plain(kind: pa.DataType) -> pa.DataType:
    if isinstance(kind, pa.BaseExtensionType) and not kind.extension_name.startswith("pandas."):
        kind = kind.storage_type
    return _PLAIN_TYPES.get(kind, kind)


def plain_table(table: pa.Table) -> pa.Table:
    """Convert the types that only databases have, so that Parquet and pandas can hold them."""
    chunks = (cells.chunks or [pa.nulls(0, cells.type)] for cells in table.columns)
    return pa.table(
        [pa.chunked_array([*map(_plain_cells, own)]) for own in chunks], table.column_names
    )


def _plain_cells(cells: pa.Array) -> pa.Array:
    kind = cells.type
    if kind == pa.uuid():
        return _spelt_uuids(cells.storage)
    if kind == pa.month_day_nano_interval():
        return _durations(cells)
    if pa.types.is_dictionary(kind):
        return cells.dictionary_decode()
    if pa.types.is_timestamp(kind) and kind.tz:  # the connection's zone is no fact of the rows
        return cells.cast(pa.timestamp(kind.unit, "UTC"))
    return cells.cast(_plain(kind))


def _fixed_cells(cells: pa.Array, dtype: Any) -> np.ndarray:
    """View the bytes of cells that all have one width."""
    return np.frombuffer(cells.buffers()[1] or b"", dtype, cells.offset + len(cells))[
        cells.offset :
    ]


def _spelt_uuids(cells: pa.Array) -> pa.Array:
    digits = np.frombuffer(_fixed_cells(cells, "V16").tobytes().hex().encode(), np.uint8)
    letters = np.insert(digits.reshape(-1, 32), [8, 12, 16, 20], ord("-"), axis=1)
    spelt = np.ascontiguousarray(letters).view("S36").ravel()
    return pa.array(spelt, mask=np.asarray(cells.is_null())).cast(pa.string())


def with_uuids(table: pa.Table, names: Collection[str]) -> pa.Table:
    """Turn some columns' text back into the UUIDs that it was read from."""
    for name in set(names) & set(table.column_names):
        cells = [text and bytes.fromhex(text.replace("-", "")) for text in table[name].to_pylist()]
        table = table.set_column(table.column_names.index(name), name, pa.array(cells, pa.uuid()))
    return table


def _durations(cells: pa.Array) -> pa.Array:
    """Count a month as 30 days, as SQL does when it compares intervals."""
    parts = _fixed_cells(cells, [("months", "i4"), ("days", "i4"), ("nanoseconds", "i8")])
    days = 30 * parts["months"].astype(np.int64) + parts["days"]
    microseconds = days * 86_400 * 10**6 + parts["nanoseconds"] // 1_000
    return pa.array(microseconds, pa.duration("us"), mask=np.asarray(cells.is_null()))


def to_frame(batch: Any) -> pd.DataFrame:
    return batch.to_pandas(
        ignore_metadata=True, types_mapper=_steady_dtype, use_threads=False, split_blocks=True
    )


def _steady_dtype(kind: pa.DataType) -> Any:
    """A dtype that does not hang on a chunk's cells: whole numbers with nulls stay whole."""
    types = pa.types
    if types.is_integer(kind):
        return pd.api.types.pandas_dtype(str(kind).capitalize().replace("Uint", "UInt"))
    if types.is_boolean(kind):
        return pd.BooleanDtype()
    as_objects = (types.is_decimal, types.is_date, types.is_time, types.is_nested, types.is_binary)
    as_objects += (types.is_large_binary, types.is_fixed_size_binary)  # type: ignore[assignment]
    return pd.ArrowDtype(kind) if any(test(kind) for test in as_objects) else None


def at_least_one(reader: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    """Yield a reader's batches, or an empty one that has its columns."""
    is_empty = True
    for batch in reader:
        is_empty = False
        yield batch
    if is_empty:
        yield pa.RecordBatch.from_pylist([], reader.schema)
