"""Dividing rows into segments by one column, for `--by`."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pandas as pd

from rarelab.columns.dates import describe_dates, with_date_format
from rarelab.columns.kinds import are_codes
from rarelab.columns.names import find_column
from rarelab.columns.rows import Rows
from rarelab.runtime.cells import as_text, canonical, parse_numbers
from rarelab.runtime.columns import Column, Reading
from rarelab.runtime.dates import parse_dates

_MOST_SEGMENTS = 40
_QUANTILES = 5
_LONGEST_BY_DAY, _LONGEST_BY_WEEK = pd.Timedelta(days=31), pd.Timedelta(weeks=26)
_OTHERS, _MISSING = "(all others)", "(missing)"


class _Rule(Protocol):
    def __call__(self, cells: pd.Series) -> pd.Series: ...


@dataclass(frozen=True)
class Segments:
    """Names each row's segment: a date's period, a fifth of a number's range, or the cell."""

    column: str
    rule: _Rule

    @classmethod
    def of(
        cls, frame: pd.DataFrame, by: str, columns: list[Column], date_format: str | None
    ) -> "Segments":
        """Choose the segments that suit a table, or a uniform sample of it."""
        cells = frame[name := find_column(by, list(frame.columns), "--by")]
        stored = with_date_format(columns, date_format)
        reading: Reading | None = next(
            (c for c in stored if c["name"] == name and "format" in c), None
        )
        numbers, odd = parse_numbers(cells)
        if not reading and odd.any():
            reading = describe_dates(cells, date_format)
        if reading:
            return cls(name, _Periods.of(cells, reading))
        if odd.any() or are_codes(cells, numbers):
            return cls(name, _Levels(list(_texts(cells).value_counts().index[:_MOST_SEGMENTS])))
        return cls(name, _Ranges.of(pd.Series(numbers)))

    def __call__(self, frame: pd.DataFrame) -> pd.Series:
        names = self.rule(frame[self.column].reset_index(drop=True)).astype("category")
        if _MISSING not in names.cat.categories:
            names = names.cat.add_categories(_MISSING)
        return names.fillna(_MISSING)

    def given_to(self, rows: Rows, frame: pd.DataFrame) -> Rows:
        return replace(rows, segments=self(frame).array)


@dataclass(frozen=True)
class _Periods:
    """Days, weeks or months, whichever suit the span of all the dates."""

    reading: Reading
    period: str
    form: str

    @classmethod
    def of(cls, cells: pd.Series, reading: Reading) -> "_Periods":
        dates = _dates(cells, reading)
        span = dates.max() - dates.min()
        if span <= _LONGEST_BY_DAY:
            return cls(reading, "D", "%Y-%m-%d")
        if span <= _LONGEST_BY_WEEK:
            return cls(reading, "W", "week of %Y-%m-%d")
        return cls(reading, "M", "%Y-%m")

    def __call__(self, cells: pd.Series) -> pd.Series:
        periods = _dates(cells, self.reading).dt.to_period(self.period)
        starts = periods.dt.start_time.astype("category")
        return starts.cat.rename_categories(lambda start: start.strftime(self.form))


@dataclass(frozen=True)
class _Levels:
    commonest: list[str]

    def __call__(self, cells: pd.Series) -> pd.Series:
        names = _texts(cells)
        return names.where(names.isin(self.commonest) | names.isna(), _OTHERS)


@dataclass(frozen=True)
class _Ranges:
    """Without `edges`, each number is a segment."""

    edges: np.ndarray | None

    @classmethod
    def of(cls, numbers: pd.Series) -> "_Ranges":
        if numbers.nunique() <= _MOST_SEGMENTS:
            return cls(None)
        return cls(pd.qcut(numbers, _QUANTILES, duplicates="drop", retbins=True)[1])

    def __call__(self, cells: pd.Series) -> pd.Series:
        numbers, odd = parse_numbers(cells)
        if self.edges is None:
            names = pd.Series(numbers).astype("category")
        else:  # a long table has numbers beyond those of its sample
            inside = pd.Series(numbers).clip(self.edges[0], self.edges[-1])
            names = pd.cut(inside, self.edges, include_lowest=True)
        names = names.cat.rename_categories(lambda name: str(name).removesuffix(".0"))
        return names.cat.add_categories(_OTHERS).mask(odd, _OTHERS)


def _dates(cells: pd.Series, reading: Reading) -> pd.Series:
    return parse_dates(cells, reading)[0]


def _texts(cells: pd.Series) -> pd.Series:
    return as_text(cells).map(canonical, na_action="ignore")
