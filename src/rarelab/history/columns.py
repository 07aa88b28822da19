"""Computing a log's history columns on disk, and adding them to its batches.

The log's events are sorted into pieces by their entity, so that each piece fits in memory and has
all events of its entities. The features are then sorted into blocks by the number of their row.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rarelab.files import explained_lack_of_room
from rarelab.history.rhythm import Rhythm, rhythm
from rarelab.runtime import events
from rarelab.runtime.duplicates import counted_once
from rarelab.runtime.ids import require_exact_ids
from rarelab.runtime.recipe import Feature, Recipe, without_history
from rarelab.runtime.windows import Windows
from rarelab.scratch import Scratch
from rarelab.sources.parquet import in_runs
from rarelab.spill import Spill

PIECE_ROWS = 500_000
BLOCK_ROWS = 25_000


class HistoryColumns:
    """Adds the columns to any rows of the log, which it knows by their numbers."""

    def __init__(self, folder: Scratch, parts: list[tuple[list[Feature], Spill]]):
        self._folder, self._parts = folder, parts

    def __getstate__(self) -> dict[str, Any]:
        """A worker's copy reads the files, and must not remove them when it is done."""
        return vars(self) | {"_folder": None}

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        rows, added = frame.index.to_numpy(), dict[str, np.ndarray]()
        blocks = pd.Series(rows).groupby(rows // BLOCK_ROWS).indices
        for features, spill in self._parts:
            values = without_history(features, len(rows))
            for number, places in blocks.items():
                records, where = spill.read(number), np.full(BLOCK_ROWS, -1)
                where[records["row"] % BLOCK_ROWS] = np.arange(len(records))
                stored_at = where[rows[places] % BLOCK_ROWS]
                values[places[stored_at >= 0]] = records.take(stored_at[stored_at >= 0])["values"]
            added |= {
                feature.name: column for feature, column in zip(features, values.T, strict=True)
            }
        own_columns = frame.drop(columns=list(added), errors="ignore")
        return pd.concat([own_columns, pd.DataFrame(added, frame.index)], axis=1)


class EventLog:
    """Takes the batches of a log and of its histories, and then computes the log's features.

    `averaged` names the columns that may get means. `ids` is given where a row can be in several
    sources, and names the recipe's ids that all of those have.
    """

    def __init__(
        self, recipe: Recipe, averaged: list[str], rows: int, ids: list[str] | None = None
    ) -> None:
        self._recipe, self._averaged, self._ids = recipe, averaged, ids
        self._pieces = max(math.ceil(rows / PIECE_ROWS), 1)
        with explained_lack_of_room():
            self._folder = Scratch()
        dtype = events.event_type(len(averaged))
        self._events = {
            entity: Spill(self._folder.path / f"events{place}", dtype)
            for place, entity in enumerate(recipe.entities)
        }
        self._own = self._feature_spill("own", recipe.of_entity(None))
        self.own_rows = self._all_rows = 0

    def add(self, batch: pd.DataFrame, times: np.ndarray, source: int = 0) -> None:
        """Take a batch of the log itself, which is source 0, or of a history."""
        recipe = self._recipe
        records = events.as_events(batch, times, recipe, self._averaged)
        records["row"], records["source"] = batch.index, source
        self._all_rows += len(batch)
        self.own_rows += 0 if source else len(batch)
        if self._ids is not None:
            records["identity"] = events.identities(batch, recipe, self._ids)
        for entity, spill in self._events.items():
            require_exact_ids(cells := events.cells_of(batch, entity))
            records["key"] = events.entity_keys(cells, recipe.na_values)
            with_entity = records.compress(records["key"] != events.NO_ENTITY)
            spill.add(with_entity, pd.util.hash_array(with_entity["key"]) % self._pieces)
        if source == 0 and (features := recipe.of_entity(None)):
            values = [events.own_feature(feature, batch, times, recipe) for feature in features]
            _store(self._own, records["row"], np.column_stack(values))

    def events(self, entity: str) -> Iterator[np.ndarray]:
        """Yield the events piece by piece. Each has all events of a random sample of entities."""
        return map(self._events[entity].read, range(self._pieces))

    def filled_share(self, entity: str) -> float:
        """Return the share of the histories' rows with an entity, if the log's own have none."""
        filled = sum(map(self._events[entity].count, range(self._pieces)))
        return min(filled / max(self._all_rows - self.own_rows, 1), 1)

    def rhythm(self, entity: str) -> Rhythm:
        """Measure an entity's rhythm on a piece of usual size, which no busy value dominates."""
        spill = self._events[entity]
        filled = sorted(filter(spill.count, range(self._pieces)), key=spill.count) or [0]
        return rhythm(spill.read(filled[(len(filled) - 1) // 2]), self._averaged)

    def columns(self, recipe: Recipe, show: Callable[[int], None]) -> HistoryColumns:
        """Compute the features. `recipe` is the first one, or that with its entities' features.

        `show` is told about how many rows are done.
        """
        parts, done = [], 0
        for place, (entity, spill) in enumerate(self._events.items()):
            windows = Windows(recipe, entity, self._averaged)
            results = self._feature_spill(f"features{place}", windows.features)
            counts = [spill.count(number) for number in range(self._pieces)]
            for run in in_runs(counts, PIECE_ROWS // 2):  # of a history, few rows may be needed
                piece = np.concatenate([spill.take(number) for number in run])
                if piece["source"].any():
                    piece = counted_once(piece, recipe.clock)
                if len(piece):
                    _store(results, *windows(piece))
                done += int((piece["source"] == 0).sum())
                show(done // len(self._events))
            parts.append((windows.features, results))
        return HistoryColumns(self._folder, [*parts, (recipe.of_entity(None), self._own)])

    def _feature_spill(self, name: str, features: list[Feature]) -> Spill:
        dtype = np.dtype([("row", "i8"), ("values", "f4", (len(features),))])
        return Spill(self._folder.path / name, dtype)


def _store(spill: Spill, rows: np.ndarray, values: np.ndarray) -> None:
    records = np.empty(len(rows), spill.dtype)
    records["row"], records["values"] = rows, values
    spill.add(records, rows // BLOCK_ROWS)
