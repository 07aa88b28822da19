"""The test split of a long table, as a rule that any batch can be held to."""

from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
import pandas as pd

from rarelab.columns.hashes import MISSING, cell_hashes, content_hashes, mixed
from rarelab.plan import special
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.splitting.copies import chance_of_equal_rows, find_copies
from rarelab.plan.splitting.splitter import Split, Splitter
from rarelab.plan.splitting.time_cut import TimeCut
from rarelab.runtime.columns import Reading
from rarelab.settings import SplitSettings
from rarelab.sources.passes import Accumulator, Passes

SIDES = ("train", "test", "left out")
TRAIN, TEST, LEFT_OUT = range(3)
# Rows, copies or groups fall into so many pools by their hash, and whole pools are held out.
_POOLS = 2**16
# Equal rows are taken for copies if a row has fewer twins than this by chance.
_FEW_TWINS = 0.05
# A row that fills this share of the table, such as an empty one, is not a copy of anything.
_COMMON_SHARE = 0.001
_MOST_GROUPS = 2_000_000


@dataclass(frozen=True)
class Ties:
    """Reads a batch's groups and times, and refuses cells that have none, unless `is_chosen`."""

    group_column: str | None
    time_column: str | None
    time_reading: Reading | None
    entity_column: str | None
    na_values: list[str]
    is_chosen: bool

    @classmethod
    def of(cls, sample: pd.DataFrame, settings: SplitSettings) -> "Ties":
        names = {role: name for name, role in special.reserved_roles(sample, settings).items()}
        time = special.column_of(sample, settings, "time_column") if settings.time_column else None
        reading = None if time is None else special.time_reading(time, settings)
        entity = special.entity_to_split_by(sample, settings)
        time_column = None if time is None else str(time.name)
        columns = names.get("group"), time_column, reading, entity
        return cls(*columns, settings.na_values, settings.is_split_chosen)

    def groups(self, frame: pd.DataFrame) -> np.ndarray:
        hashes = cell_hashes(cells := frame[self.group_column])
        if not self.is_chosen:
            special.require_groups(cells, hashes == MISSING)
        return np.where(hashes == MISSING, mixed(frame.index.to_numpy()), hashes)

    def times(self, frame: pd.DataFrame) -> np.ndarray:
        return special.read_times(frame[self.time_column], self.time_reading, self.is_chosen)

    def entities(self, frame: pd.DataFrame) -> np.ndarray:
        return special.read_entities(frame, self.entity_column, self.na_values)


class Sides(Protocol):
    @property
    def ties_copies(self) -> bool:
        """Whether it goes by the rows' content, so that copies stay together."""

    def __call__(self, frame: pd.DataFrame, content: np.ndarray) -> np.ndarray:
        """Return each row's side. `content` has the hashes of the rows' features."""


def learn_sides(
    survey: Survey,
    frame: pd.DataFrame,
    features: list[str],
    splitter: Splitter,
    settings: SplitSettings,
    is_split: bool,
    passes: Passes,
) -> Sides:
    """Find the rule from the survey's sample, which is `frame` with its numbers parsed."""
    ties, y = Ties.of(frame, settings), splitter.y
    content = content_hashes(frame, features)
    if not is_split or not ties.time_column:
        by_pool = _ByPool.for_sample(ties, frame[features], y, content, survey.rows, settings.seed)
        return by_pool.dealt(frame, content, y, settings.test_size) if is_split else by_pool
    by_time = _ByTime.for_sample(ties, survey, splitter, settings, passes)
    sides = by_time(frame, content)
    splitter.check_test_split(Split(np.flatnonzero(sides == TRAIN), np.flatnonzero(sides == TEST)))
    return by_time


@dataclass(frozen=True)
class _ByPool:
    """Pools are dealt as a short table's rows or groups are, so the split is nearly stratified."""

    ties: Ties
    ties_copies: bool
    common_content: np.ndarray
    seed: int
    is_test: np.ndarray = field(default_factory=lambda: np.zeros(_POOLS, dtype=bool))

    @classmethod
    def for_sample(
        cls,
        ties: Ties,
        features: pd.DataFrame,
        y: np.ndarray,
        content: np.ndarray,
        rows: int,
        seed: int,
    ) -> "_ByPool":
        has_few_twins = rows * chance_of_equal_rows(features) < _FEW_TWINS
        ties_copies = not (ties.group_column or ties.time_column) and (
            has_few_twins or find_copies(features, y) is not None
        )
        distinct, counts = np.unique(content, return_counts=True)
        return cls(ties, ties_copies, distinct[counts > _COMMON_SHARE * len(content) + 1], seed)

    def dealt(self, frame: pd.DataFrame, content: np.ndarray, y: np.ndarray, share: float) -> Self:
        pools = self._pools(frame, content)
        splitter = (
            Splitter(y, groups=pools) if self.ties.group_column else Splitter(y, copies=pools)
        )
        split = splitter.test_split(share, self.seed)
        is_test = np.random.default_rng(self.seed).random(_POOLS) < share
        is_test[pools[split.train]], is_test[pools[split.held_out]] = False, True
        return replace(self, is_test=is_test)

    def __call__(self, frame: pd.DataFrame, content: np.ndarray) -> np.ndarray:
        if self.ties.time_column:
            self.ties.times(frame)  # only to check them
        return np.where(self.is_test[self._pools(frame, content)], TEST, TRAIN)

    def _pools(self, frame: pd.DataFrame, content: np.ndarray) -> np.ndarray:
        units = frame.index.to_numpy(np.uint64)
        if self.ties.group_column:
            units = self.ties.groups(frame)
        elif self.ties_copies:
            units = np.where(_are_in(content, self.common_content), units, content)
        return (mixed(units, self.seed, "pools") % np.uint64(_POOLS)).astype(int)


@dataclass(frozen=True)
class _ByTime:
    """With groups, the test has only those that begin no sooner than the cut."""

    ties: Ties
    cut: TimeCut
    new_groups: np.ndarray | None
    ties_copies = False  # true copies share their time

    @classmethod
    def for_sample(
        cls, ties: Ties, survey: Survey, splitter: Splitter, settings: SplitSettings, passes: Passes
    ) -> "_ByTime":
        weights, share, seed = survey.inclusion.sampling_weights, settings.test_size, settings.seed
        if not ties.group_column:
            return cls(ties, splitter.time_cut(share, seed, weights), None)
        passes.run("groups", survey.source, accumulator := _FirstTimes(ties))
        first_times, times = accumulator.trimmed(), ties.times(survey.frame)
        starts = first_times.reindex(mixed(ties.groups(survey.frame))).to_numpy()
        known = ~np.isnan(starts)
        cut = TimeCut.of(times, starts[known], weights[known], splitter.delay, share, False, seed)
        return cls(ties, cut, first_times.index[first_times >= cut.start].to_numpy())

    def __call__(self, frame: pd.DataFrame, content: np.ndarray) -> np.ndarray:
        times = self.ties.times(frame)
        is_late = times >= self.cut.start
        if self.new_groups is not None:
            is_late = _are_in(mixed(self.ties.groups(frame)), self.new_groups)
        entities = self.ties.entities(frame) if self.cut.entity_share else None
        is_train, is_test = self.cut.sides(times, is_late, entities)
        return np.where(is_test, TEST, np.where(is_train, TRAIN, LEFT_OUT))


class _FirstTimes(Accumulator):
    """Each group's first time. Of very many groups, only those with the least hashes are followed.

    The others are never held out, so the test then has a random sample of the new groups.
    """

    def __init__(self, ties: Ties) -> None:
        self._ties, self._found = ties, list[pd.Series]()

    def for_next_part(self) -> Self:
        return type(self)(self._ties)

    def add(self, batch: pd.DataFrame) -> None:
        times = pd.Series(self._ties.times(batch), mixed(self._ties.groups(batch)))
        self._take([times.groupby(level=0, sort=False).min()])

    def merge(self, later: Self) -> None:
        self._take(later._found)

    def trimmed(self) -> pd.Series:
        """Return the times in the order of their groups' hashes."""
        self._found = [pd.concat(self._found).groupby(level=0).min().iloc[:_MOST_GROUPS]]
        return self._found[0]

    def _take(self, found: list[pd.Series]) -> None:
        self._found += found
        if sum(map(len, self._found)) > 2 * _MOST_GROUPS:
            self.trimmed()


def _are_in(hashes: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    if not len(ordered):
        return np.zeros(len(hashes), dtype=bool)
    return ordered[np.searchsorted(ordered, hashes).clip(max=len(ordered) - 1)] == hashes
