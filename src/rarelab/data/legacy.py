"""The columns as format 1 read them, for the studies and runs that it stored.

Those know their table by a digest of its encoded rows, and their scores hold only for those rows.
"""

import numpy as np
import pandas as pd

from rarelab.data.kinds import MAX_LEVELS, Kind, levels_or_text
from rarelab.data.schema import Schema, count_levels
from rarelab.runtime.cells import CURRENCIES, as_text, parse_numbers, without
from rarelab.runtime.columns import State


def legacy_kinds(train: pd.DataFrame, kinds: dict[str, Kind]) -> dict[str, Kind]:
    """Format 1 took text, durations, formatted numbers and some dates for categories or ids."""

    def was_read(cells: pd.Series, kind: dict[str, str]) -> bool:
        if kind["kind"] == "number" and cells.dtype.kind not in "iufb":
            return not as_text(cells).str.contains(f"[%({CURRENCIES}]").any()
        if kind["kind"] == "date":
            return "%y " not in kind["format"] and not kind["format"].endswith(("%b-%y", "%b %y"))
        return kind["kind"] not in ("text", "duration")

    def as_then(cells: pd.Series, kind: Kind) -> Kind:
        if isinstance(kind, str):
            return kind
        if kind.get("format") == "ISO8601" and not parse_numbers(cells)[1].any():
            return {"kind": "number"}  # serial days
        return kind if was_read(cells, kind) else levels_or_text(cells, text=False)

    return {name: as_then(train[name], kind) for name, kind in kinds.items()}


def legacy_schema(schema: Schema, frame: pd.DataFrame, rows: np.ndarray) -> Schema:
    columns = []
    for column in schema.columns:
        kept: State = {
            k: column[k] for k in ("name", "gap_values", "kind", "format") if k in column
        }
        if "levels" in column:
            cells = without(frame[column["name"]].take(rows), column["gap_values"])
            kept["levels"] = list(count_levels(cells, merged=False).index[:MAX_LEVELS])
        columns.append(kept)
    return Schema(columns, schema.roles, schema.notices)
