"""The columns as earlier formats read them, for the studies and runs that those stored.

Those know their table by a digest of its encoded rows, and their scores hold only for those rows.
"""

from typing import cast

import numpy as np
import pandas as pd

from rarelab.columns.kinds import MAX_LEVELS, Kind, levels_or_text
from rarelab.columns.schema import Schema, count_levels
from rarelab.plan.legacy_dates import describe_dates_by_pattern
from rarelab.runtime.cells import CURRENCIES, as_text, parse_numbers, without
from rarelab.runtime.columns import Column, Reading
from rarelab.settings import TableSettings


def kinds_of_format_3(
    frame: pd.DataFrame, kinds: dict[str, Kind], settings: TableSettings
) -> dict[str, Kind]:
    """Read as formats 2 and 3 did: fewer spellings of dates, and only text that has spaces."""

    def as_then(name: str, kind: Kind) -> Kind:
        if isinstance(kind, str) or kind["kind"] not in ("date", "text"):
            return kind
        cells = without(frame[name], settings.na_values)
        if kind["kind"] == "date":
            if reading := describe_dates_by_pattern(cells, settings.date_format):
                return {"kind": "date", **reading}
            if not parse_numbers(cells)[1].any():  # serial days
                return kind
        return levels_or_text(cells, count_words=lambda text: len(text.split()))

    return {name: as_then(name, kind) for name, kind in kinds.items()}


def kinds_of_format_1(train: pd.DataFrame, kinds: dict[str, Kind]) -> dict[str, Kind]:
    """Format 1 took text, durations, formatted numbers and some dates for categories or ids."""

    def was_read(cells: pd.Series, kind: Reading) -> bool:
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
        return kind if was_read(cells, kind) else levels_or_text(cells, count_words=lambda text: 1)

    return {name: as_then(train[name], kind) for name, kind in kinds.items()}


def schema_of_format_1(schema: Schema, frame: pd.DataFrame, rows: np.ndarray) -> Schema:
    columns = []
    for column in schema.columns:
        names = ("name", "gap_values", "kind", "format")
        kept = cast(Column, {name: column.get(name) for name in names if name in column})
        if "levels" in column:
            cells = without(frame[column["name"]].take(rows), column["gap_values"])
            kept["levels"] = list(count_levels(cells, merged=False).index[:MAX_LEVELS])
        columns.append(kept)
    return Schema(columns, schema.roles, schema.notices)
