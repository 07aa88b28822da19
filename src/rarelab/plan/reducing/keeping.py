"""A pass that keeps each row with a chance of its own, and counts them all."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rarelab.columns.hashes import row_draws
from rarelab.columns.inclusion import Inclusion
from rarelab.columns.rows import Rows
from rarelab.errors import TableChangedError
from rarelab.plan.reducing.leaders import Leaders, Ranking
from rarelab.plan.row_reader import RowReader
from rarelab.sources.passes import Accumulator, Passes, Purpose
from rarelab.sources.source import Source

_LEADERS = "leaders"


@dataclass(frozen=True)
class BatchToSample:
    """A batch, with each row's label and its chance of being kept.

    `strata` divides the rows further, for exact counts. `sums` are added up over all batches.
    With a `ranking`, each day's leaders are kept for certain.
    """

    frame: pd.DataFrame
    y: np.ndarray
    chances: np.ndarray
    strata: pd.Categorical | None = None
    sums: dict[str, Any] = field(default_factory=dict)
    ranking: Ranking | None = None


KeepProbability = Callable[[pd.DataFrame], BatchToSample]


@dataclass(frozen=True)
class Kept:
    """The rows that a pass kept. `counts` has the number of all rows, by stratum and label."""

    frame: pd.DataFrame
    y: np.ndarray
    strata: np.ndarray
    inclusion: Inclusion
    counts: Counter[tuple[Hashable, int]]
    sums: dict[str, Any]
    leaders: Leaders | None = None

    def rows(self, reader: RowReader) -> Rows:
        """Read the kept rows, with their sampling weights."""
        rows = reader.table(self.frame, self.y).with_inclusion(self.inclusion)
        if not self.leaders or rows.queues is None:
            return rows
        is_positive = self.leaders.are_positive(rows.queues)
        return replace(rows, queues=np.column_stack([rows.queues, is_positive]))

    def counts_of(self, stratum: Hashable, classes: int) -> np.ndarray:
        return np.array([self.counts[stratum, label] for label in range(classes)])


def keep_rows(
    passes: Passes,
    purpose: Purpose,
    source: Source,
    keep_probability: KeepProbability,
    seed: int,
    expected_rows: int | None = None,
    among: range | None = None,
) -> Kept:
    """Make the pass, which must find the `expected_rows` of an earlier pass."""
    passes.run(purpose, source, keeper := _Keeper(keep_probability, seed, purpose), among)
    if expected_rows not in (None, keeper.counts.total()):
        raise TableChangedError(source.name)
    frame = pd.concat(keeper.frames)
    y, strata, chances = map(np.concatenate, zip(*keeper.facts, strict=True))
    if leaders := keeper.sums.pop(_LEADERS, None):
        frame, y, strata, chances = _with_leaders(leaders, frame, y, strata, chances)
    places = {cell: place for place, cell in enumerate(keeper.counts)}
    cells = np.array([places[cell] for cell in zip(strata, y.tolist(), strict=True)], dtype=int)
    totals = np.array(list(keeper.counts.values()))
    inclusion = Inclusion.of(chances, row_draws(frame.index, seed, purpose), cells, totals)
    return Kept(frame, y, strata, inclusion, keeper.counts, keeper.sums, leaders)


def _with_leaders(
    leaders: Leaders, frame: pd.DataFrame, y: np.ndarray, strata: np.ndarray, chances: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, np.ndarray]:
    """Add the leaders that were not drawn, and make all of them certain."""
    chances = np.maximum(chances, frame.index.isin(leaders.frame.index))
    is_new = ~leaders.frame.index.isin(frame.index)
    frame, facts = pd.concat([frame, leaders.frame[is_new]]), leaders.facts[is_new]
    order = frame.index.argsort()
    return (
        frame.take(order),
        np.append(y, facts["y"])[order],
        np.append(strata, facts["stratum"])[order],
        np.append(chances, np.ones(len(facts)))[order],
    )


class _Keeper(Accumulator):
    def __init__(self, keep_probability: KeepProbability | None, seed: int, purpose: str) -> None:
        self._keep_probability, self._seed, self._purpose = keep_probability, seed, purpose
        self.frames: list[pd.DataFrame] = []
        self.facts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self.counts: Counter[tuple[Hashable, int]] = Counter()
        self.sums: dict[str, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        """The function travels to a worker, and need not come back with the rows."""
        return vars(self) | ({"_keep_probability": None} if self.frames else {})

    def for_next_part(self) -> Self:
        return type(self)(self._keep_probability, self._seed, self._purpose)

    def add(self, batch: pd.DataFrame) -> None:
        assert self._keep_probability
        rated = self._keep_probability(batch)
        names, codes = np.array([None]), np.zeros(len(rated.y), dtype=int)
        if rated.strata is not None:
            names, codes = (
                rated.strata.categories.to_numpy(object),
                rated.strata.codes.astype(int),
            )
        classes = int(rated.y.max(initial=0)) + 1
        for cell, count in enumerate(np.bincount(classes * codes + rated.y).tolist()):
            if count:
                self.counts[names[cell // classes], cell % classes] += count
        draws = row_draws(rated.frame.index, self._seed, self._purpose)
        kept = np.flatnonzero(draws < rated.chances)
        self.frames.append(rated.frame.take(kept))
        self.facts.append((rated.y[kept], names[codes[kept]], rated.chances[kept]))
        self._add_sums(rated.sums)
        if rated.ranking:
            self._add_sums(
                {_LEADERS: Leaders.of(rated.ranking, rated.frame, rated.y, names[codes])}
            )

    def merge(self, later: Self) -> None:
        self.frames += [pd.concat(later.frames)] if later.frames else []
        self.facts += later.facts
        self.counts.update(later.counts)
        self._add_sums(later.sums)

    def _add_sums(self, sums: dict[str, Any]) -> None:
        for name, value in sums.items():
            self.sums[name] = self.sums[name] + value if name in self.sums else value
