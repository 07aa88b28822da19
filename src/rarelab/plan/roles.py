"""The columns that govern the split, or give each row a weight."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from rarelab.columns.names import find_column, find_columns, has_column
from rarelab.columns.times import describe_time, parse_span, require_times
from rarelab.errors import require_cells
from rarelab.plan.splitting.splitter import Splitter
from rarelab.plan.splitting.time_cut import Delay
from rarelab.runtime.cells import as_text, canonical
from rarelab.runtime.clock import Clock, times_or_nan
from rarelab.runtime.columns import Column
from rarelab.runtime.events import NO_ENTITY, entity_keys
from rarelab.runtime.ids import require_exact_ids
from rarelab.runtime.spellings import NO_TIME
from rarelab.settings import SplitSettings
from rarelab.sources.refusals import explained_ambiguity

_LEAST_ENTITIES = 20
_BEFORE_ALL_TIMES = -1e15


@dataclass(frozen=True)
class Roles:
    """Each column has the name that it has in the table. `time` also says how it is read.

    `label_delay` is as the user wrote it. `split_entity` is the first of the `entities` that has
    enough values to be dealt into folds. `chosen` is "group" or "time" if RareLab, and not the
    user, has named that column. It may then have empty cells.
    """

    group: str | None = None
    time: Column | None = None
    label_delay: str | None = None
    entities: list[str] = field(default_factory=list)
    split_entity: str | None = None
    weight: str | None = None
    negative_rate: float | None = None
    na_values: list[str] = field(default_factory=list)
    chosen: str | None = None

    @classmethod
    def of(cls, frame: pd.DataFrame, settings: SplitSettings, known: Sequence[Column] = ()) -> Self:
        """Find the columns that the settings name. `known` columns may say how to read the time."""
        names = list(frame.columns)
        group, weight = (
            find_column(name, names, option) if name else None
            for option, name in (
                ("--group-column", settings.group_column),
                ("--sample-weight", settings.sample_weight),
            )
        )
        entities = find_columns(settings.entities, names, "--entities")
        splittable = (name for name in entities if frame[name].nunique() >= _LEAST_ENTITIES)
        return cls(
            group=group,
            time=time_column(frame, settings, known),
            label_delay=settings.time_gap,
            entities=entities,
            split_entity=next(splittable, None),
            weight=weight,
            negative_rate=settings.negative_rate,
            na_values=settings.na_values,
            chosen=settings.split if settings.is_split_chosen else None,
        )

    @property
    def time_name(self) -> str | None:
        return self.time["name"] if self.time else None

    @property
    def reserved(self) -> dict[str, str]:
        """The role of each column that is no feature, unless RareLab has chosen it."""
        roles = {"group": self.group, "time": self.time_name, "weight": self.weight}
        return {name: role for role, name in roles.items() if name}

    @property
    def delay(self) -> Delay:
        if not (self.time and self.label_delay):
            return Delay()
        return Delay(parse_span(self.label_delay, self.time, "The time gap"))

    def present_in(self, frame: pd.DataFrame) -> Self:
        """Leave out a group or a time that these rows lack."""
        names = list(frame.columns)
        group = self.group if has_column(self.group, names) else None
        return replace(
            self, group=group, time=self.time if has_column(self.time_name, names) else None
        )

    def group_cells(self, frame: pd.DataFrame) -> pd.Series:
        cells = column_named(frame, self.group, "--group-column")
        with explained_ambiguity():
            require_exact_ids(cells)
        return cells

    def time_cells(self, frame: pd.DataFrame) -> pd.Series:
        return column_named(frame, self.time_name, "--time-column")

    def group_names(self, frame: pd.DataFrame) -> pd.Series:
        return as_text(self.group_cells(frame)).map(canonical, na_action="ignore")

    def require_groups(self, frame: pd.DataFrame, is_empty: np.ndarray) -> None:
        if not self.chosen:
            require_cells(self.group_cells(frame), is_empty, "holds the groups, but has no value")

    def times(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the times. If RareLab has chosen the column, rows without a time come first."""
        times = times_or_nan(cells := self.time_cells(frame), self.time)
        if self.chosen:
            return np.nan_to_num(times, nan=_BEFORE_ALL_TIMES)
        assert self.time
        require_times(cells, self.time, np.isnan(times))
        return times

    def clock(self, frame: pd.DataFrame) -> Clock:
        assert self.time
        return Clock.of(self.time, self.time_cells(frame))

    def period(self, frame: pd.DataFrame) -> str:
        """Say which times these rows cover, such as "the 7 days from 2025-01-01 to 2025-01-07"."""
        if not has_column(self.time_name, list(frame.columns)):
            return ""
        clock = self.clock(frame)
        ticks = clock.ticks_or_none(self.time_cells(frame))
        if not len(ticks := ticks[ticks != NO_TIME]):
            return ""
        return clock.range_in_words(int(ticks.min()), int(ticks.max()))

    def entity_numbers(self, frame: pd.DataFrame, name: str | None) -> np.ndarray:
        """Return a number for each row's entity. A row without one gets a number of its own."""
        unique = NO_ENTITY + 1 + frame.index.to_numpy()
        if not name:
            return unique
        keys = entity_keys(column_named(frame, name, "--entities"), self.na_values)
        return np.where(keys == NO_ENTITY, unique, keys)

    def entity_codes(self, frame: pd.DataFrame) -> np.ndarray | None:
        """Number each entity's values, in a column for each. A few are divided by time as well."""
        columns = []
        for name in self.entities:
            codes = pd.factorize(self.entity_numbers(frame, name))[0]
            if self.time and (periods := _LEAST_ENTITIES // (codes.max(initial=0) + 1)) > 1:
                ranks = pd.Series(self.times(frame)).rank(method="min") - 1
                codes = codes * periods + (ranks * periods // len(frame)).to_numpy(int)
            columns.append(codes.astype(np.int32))
        return np.column_stack(columns) if columns else None

    def queues(self, frame: pd.DataFrame) -> np.ndarray:
        """Return each row's day and first entity. The day of a number is its whole part."""
        days = np.floor(self.times(frame)).astype(np.int64)
        return np.column_stack([days, self.entity_numbers(frame, next(iter(self.entities), None))])

    def splitter(self, frame: pd.DataFrame, y: np.ndarray) -> Splitter:
        """Read the groups and the times that tie rows together."""
        splitter = Splitter(y)
        if self.group:
            groups = pd.factorize(self.group_names(frame))[0]
            self.require_groups(frame, groups < 0)
            splitter = replace(splitter, groups=own_code_where_missing(groups))
        return (
            replace(splitter, times=self.times(frame), delay=self.delay) if self.time else splitter
        )


def time_column(
    frame: pd.DataFrame, settings: SplitSettings, known: Sequence[Column] = ()
) -> Column | None:
    """Describe any time column. One that RareLab chose for another table may be absent."""
    name = settings.time_column
    if not name or (settings.is_split_chosen and not has_column(name, list(frame.columns))):
        return None
    return describe_time(column_named(frame, name, "--time-column"), settings.date_format, known)


def column_named(frame: pd.DataFrame, name: str | None, option: str) -> pd.Series:
    assert name
    return frame[find_column(name, list(frame.columns), option)]


def own_code_where_missing(codes: np.ndarray) -> np.ndarray:
    """Make each row without a group a group of its own."""
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
