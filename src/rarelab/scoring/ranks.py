"""Ranking the rows of a table of any length by their probability: each day's, or all together."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.names import find_columns
from rarelab.columns.times import describe_time
from rarelab.plan.roles import Roles, column_named
from rarelab.runtime.model import Model
from rarelab.scoring.labelled_table import known_columns, require_time
from rarelab.scratch import Scratch
from rarelab.spill import Spill

PIECE_ROWS = 1_000_000
_SCORES = np.dtype(
    [("batch", "i4"), ("row", "i8"), ("day", "i8"), ("entity", "i8"), ("probability", "f8")]
)
_RANKS = np.dtype([("row", "i8"), ("rank", "i8")])


@dataclass
class DailyQueues:
    """Reads the days and the entities as `precision_top_k` does. The first rows tell how."""

    model: Model
    date_format: str | None
    _roles: Roles | None = None

    def __post_init__(self) -> None:
        advice = "To flag a share of the file, give --alert-rate. "
        require_time(self.model.settings, "--top-k needs each row's day", advice)

    @property
    def entity(self) -> str | None:
        return next(iter(self.model.settings.get("entities", [])), None)

    def __call__(self, batch: pd.DataFrame) -> np.ndarray:
        """Return each row's day and entity."""
        if not self._roles:
            stored = self.model.settings
            times = column_named(batch, stored["time_column"], "--top-k")
            date_format = self.date_format or stored.get("date_format")
            self._roles = Roles(
                time=describe_time(times, date_format, known_columns(self.model)),
                entities=find_columns(stored.get("entities", [])[:1], list(batch), "--top-k"),
                na_values=stored.get("na_values", []),
                chosen="time" if stored.get("split") == "time" else None,
            )
        return self._roles.queues(batch)


class Ranks:
    """Takes each batch's probabilities, and then gives each batch's ranks, which begin at 1.

    With `queues`, each day is ranked alone, and an entity's rows share the rank of its best one.
    Of equal probabilities, the row that comes first in the table is ahead.
    """

    def __init__(self, expected_rows: int, queues: DailyQueues | None) -> None:
        self._queues, self._folder = queues, Scratch()
        self._scores = Spill(self._folder.path / "scores", _SCORES)
        self._ranks = Spill(self._folder.path / "ranks", _RANKS)
        self._pieces = max(math.ceil(expected_rows / PIECE_ROWS), 1)
        self._edges: np.ndarray | None = None
        self.count = 0  # of the rows that have a rank

    def add(self, number: int, batch: pd.DataFrame, probability: np.ndarray) -> None:
        """Take a batch under its number. Rows that are left out get no rank."""
        if not len(batch):
            return
        records = np.zeros(len(batch), _SCORES)
        records["batch"], records["row"] = number, batch.index
        records["probability"] = probability
        self.count += len(batch)
        if self._queues:
            records["day"], records["entity"] = self._queues(batch).T
            self._scores.add(records, pd.util.hash_array(records["day"]) % self._pieces)
            return
        # Each piece has a range of the probabilities, the highest first.
        falling = -records["probability"]
        if self._edges is None:
            self._edges = np.quantile(falling, np.arange(1, self._pieces) / self._pieces)
        self._scores.add(records, np.searchsorted(self._edges, falling))

    def finish(self) -> None:
        ahead = 0
        for piece in range(self._pieces):
            records = self._scores.take(piece)
            records = records[np.argsort(-records["probability"], kind="stable")]
            ranks = np.empty(len(records), _RANKS)
            ranks["row"] = records["row"]
            ranks["rank"] = _in_day(records) if self._queues else ahead + 1 + np.arange(len(ranks))
            ahead += len(records)
            self._ranks.add(ranks, records["batch"])

    def of_batch(self, number: int, rows: pd.Index) -> pd.Series:
        records = self._ranks.take(number)
        return pd.Series(records["rank"], records["row"], "Int64").reindex(rows)


def _in_day(best_first: np.ndarray) -> np.ndarray:
    queues = pd.DataFrame({name: best_first[name] for name in ("day", "entity")})
    ranks = (~queues.duplicated()).groupby(queues["day"]).cumsum()
    return ranks.groupby([queues["day"], queues["entity"]]).transform("first").to_numpy()
