"""Arrow's columns as pandas', with types that are the same in every batch."""

from typing import Any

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
