"""Digests by which a table is recognised. Studies and runs store them, so none may change."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rarelab.columns.hashes import cell_hashes, mixed
from rarelab.columns.kinds import Kind, feature_names
from rarelab.columns.rows import Rows
from rarelab.plan.roles import Roles
from rarelab.runtime.cells import without
from rarelab.runtime.clock import times_or_nan
from rarelab.runtime.columns import Column, Reading
from rarelab.runtime.events import entity_keys
from rarelab.runtime.zones import Zones

_OPTIONS_LEFT_OUT = {"any_script", "keeps_infinity", *Zones.__annotations__}
_DIGESTED_AS = {"na_values": "gap_values"}
_CHUNK_ROWS = 50_000


@dataclass(frozen=True)
class CellDigests:
    """A digest of the raw cells of each column that counts, in so many `rows`.

    Those of batches add up to that of the table. Numbers and dates count by their values, so a
    table has the same digests as CSV and as Parquet.
    """

    rows: int
    columns: dict[str, int]

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        y: np.ndarray,
        target: str,
        kinds: Mapping[str, Kind],
        roles: Roles,
        known: Mapping[str, np.ndarray] | None = None,
    ) -> Self:
        """Digest some rows with their numbers parsed. Some columns' hashes may be `known`."""
        readings = dict.fromkeys([*roles.reserved, *roles.entities], None) | {
            name: kind for name, kind in kinds.items() if isinstance(kind, dict)
        }
        if roles.weight:
            readings[roles.weight] = {"kind": "number"}
        if roles.time:
            readings[roles.time["name"]] = roles.time
        # Each row has an odd factor of its own, so that the order of the rows counts too.
        factors = mixed(frame.index.to_numpy()) | np.uint64(1)
        columns = {target: int(factors @ y.astype(np.uint64))}
        for name, reading in readings.items():
            hashes = (known or {}).get(name)
            if hashes is None or roles.na_values or not reading or reading["kind"] != "number":
                hashes = _by_value(without(frame[name], roles.na_values), reading)
            columns[name] = int(factors @ hashes)
        return cls(len(frame), columns)

    def __add__(self, later: "CellDigests") -> "CellDigests":
        columns = {
            name: (self.columns[name] + sum_) % 2**64 for name, sum_ in later.columns.items()
        }
        return CellDigests(self.rows + later.rows, columns)


def _by_value(cells: pd.Series, reading: Reading | None) -> np.ndarray:
    """Hash cells so that neither the type of file nor their spelling counts."""
    if not reading or reading["kind"] not in ("number", "date"):
        return mixed(entity_keys(cells, []))
    is_parsed = reading["kind"] == "number" and cells.dtype.kind in "iufb"
    return cell_hashes(cells if is_parsed else pd.Series(times_or_nan(cells, reading)))


def digest_of_rows(rows: Rows, columns: list[Column], among: np.ndarray) -> str:
    """Digest some encoded rows of a short table, with the way in which they were read."""
    described = [
        {_DIGESTED_AS.get(key, key): v for key, v in column.items() if key not in _OPTIONS_LEFT_OUT}
        for column in columns
    ]
    digest = hashlib.sha256(json.dumps(described).encode())
    for chunk in np.array_split(among, len(among) // _CHUNK_ROWS + 1):
        digest.update(rows.values[chunk].data)
    for part in (rows.y, rows.weights):
        digest.update(b"" if part is None else part[among].data)
    return digest.hexdigest()[:16]


def sum_of_row_hashes(rows: Rows, numbers: pd.Index, content: np.ndarray, among: np.ndarray) -> int:
    """Return a batch's part of a long table's digest. `content` has its features' hashes."""
    hashes = mixed(content) + mixed(2 * numbers.to_numpy() + rows.y)
    if rows.weights is not None:
        hashes += cell_hashes(pd.Series(rows.weights))
    return int(mixed(hashes[among]).sum())


def digest_of_sum(row_hashes: int, kinds: dict[str, Kind], na_values: list[str]) -> str:
    """Digest a long table's training rows, whichever of them are kept."""
    described = [[name, kinds[name]] for name in feature_names(kinds)]
    text = json.dumps([described, na_values, row_hashes % 2**64])
    return hashlib.sha256(text.encode()).hexdigest()[:16]
