"""From raw rows to one matrix, as the columns that were learnt in training say."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any, Literal

import numpy as np
import pandas as pd

from .cells import PLAIN, canonical, parse_numbers, to_numbers, without
from .dates import days_since_1970, to_dates
from .durations import to_seconds
from .levels import Levels
from .spellings import DateReading, few_dates
from .words import to_word_ids

DATE_PARTS = ("days", "month", "day", "day_of_week", "hour")
WEEKDAY_OF_1970 = 3  # Monday is 0
LARGEST = 1e37  # leaves float32 room for a sum
_FEW_ROWS = 16


class Reading(DateReading, total=False):
    """How a column's cells are read, which is decided before anything is learnt from them."""

    kind: Literal["number", "category", "date", "duration", "text"]
    units_a_day: float  # of a time that is a number since 1970, or one such as 20240131
    period: Literal["month", "week"]  # of a time that is a number such as 202401
    is_cyclic: bool  # whether only a date's weekday and hour count
    marks: list[str | None]  # of a number that is text: its decimal and thousands mark, and a unit
    is_id: bool  # of a log's entity. Any cell is a name there, and new ones are expected
    direction: int  # 1 if the probability may only rise with it, and -1 if it may only fall


class Column(Reading, total=False):
    """A column as a model stores it. All have a `name`, a `kind` and their `na_values`."""

    name: str
    na_values: list[str]  # the user's own markers for a missing cell
    levels: list[str]  # of a category, the commonest first
    missing_level: str  # a level, such as NA, as which a missing cell is read
    words: list[str]  # of a text, the commonest first
    slots: int  # how many of a row's words count
    any_script: bool  # whether text without spaces has words too
    keeps_infinity: bool  # or else it counts as missing
    bounds: list[float]  # where infinity is placed
    offset: float  # with `scale`, brings numbers into a range that float32 can hold
    scale: float
    is_history: bool  # whether the model's history recipe computes it
    median: float  # of a column of costs, for its missing cells


class ColumnError(ValueError):
    """The rows lack a column that the model needs, or have it twice."""


def places(columns: list[Column]) -> list[slice]:
    """Where each column is in the matrix. A date takes several places, and so does text."""
    widths = [len(DATE_PARTS) if c["kind"] == "date" else c.get("slots", 1) for c in columns]
    return [slice(end - n, end) for n, end in zip(widths, accumulate(widths), strict=True)]


def sources(columns: list[Column]) -> list[Column]:
    """The table's column behind each column of the matrix."""
    pairs = zip(columns, places(columns), strict=True)
    return [column for column, place in pairs for _ in range(place.start, place.stop)]


def column_positions(header: Iterable[Any], names: list[str]) -> list[int]:
    """Each name's position. Padding, Unicode form and, if that is clear, letter case may differ."""
    given = [canonical(str(name)).strip() for name in header]
    exact = {name: place for place, name in enumerate(given)}
    positions, missing = [], []
    for name in names:
        key = canonical(name)
        matches = [exact[key]] if key in exact and len(exact) == len(given) else []
        matches = matches or [place for place, other in enumerate(given) if other == key]
        if not matches:
            free = [n for n, other in enumerate(given) if other not in names]
            matches = [n for n in free if given[n].casefold() == key.casefold()]
        if len(matches) > 1:
            raise ColumnError(f"Several columns could be {name!r}. Keep one of them.")
        positions += matches
        missing += [] if matches else [name]
    if missing:
        raise ColumnError(f"Model is missing inputs {missing}: these rows lack those columns.")
    return positions


def magnitudes(cells: pd.Series, column: Column) -> np.ndarray:
    """Read numbers, a duration's seconds or a date's days, in full precision."""
    cells = without(cells, column["na_values"])
    if column["kind"] == "date":
        return days_since_1970(to_dates(cells, column))
    if column["kind"] == "duration":
        return to_seconds(cells)
    marks = column.get("marks", PLAIN)
    numbers = parse_numbers(cells, marks)[0] if column.get("is_id") else to_numbers(cells, marks)
    return numbers if column.get("keeps_infinity") else np.where(np.isinf(numbers), np.nan, numbers)


def is_read_as_it_is(column: Column) -> bool:
    return not (column["na_values"] or "offset" in column or "bounds" in column)


def _for_float32(numbers: np.ndarray, column: Column) -> np.ndarray:
    if "bounds" in column:
        numbers = numbers.clip(column["bounds"][0], column["bounds"][1])
    if "offset" in column:
        numbers = (numbers - column["offset"]) / column["scale"]
    return numbers.clip(-LARGEST, LARGEST)


class Encoder:
    def __init__(self, columns: list[Column]) -> None:
        self.columns, self.places = columns, places(columns)
        self.names = [column["name"] for column in columns]
        self._levels = {
            c["name"]: Levels(c["levels"], c.get("missing_level")) for c in columns if "levels" in c
        }
        self._vocabularies = {
            c["name"]: {word: n for n, word in enumerate(c["words"], 1)}
            for c in columns
            if "words" in c
        }

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        positions = column_positions(frame.columns.tolist(), self.names)
        values = np.empty((len(frame), self.places[-1].stop if self.places else 0), np.float32)
        few = frame.to_numpy(dtype=object).T.tolist() if 0 < len(frame) <= _FEW_ROWS else None
        for column, place, position in zip(self.columns, self.places, positions, strict=True):
            if few and (plain := self._plain(few[position], column)) is not None:
                values[:, place] = plain
            else:
                values[:, place] = self._features(frame.iloc[:, position], column)
        return values

    def _plain(self, cells: list[Any], column: Column) -> Any:
        """Encode a few cells without pandas, which costs a request more than its trees do.

        Returns None for cells that need it.
        """
        if column["kind"] == "date" and not column["na_values"]:
            return (
                None if (dates := few_dates(cells, column)) is None else _date_parts(dates, column)
            )
        if not is_read_as_it_is(column):
            return None
        if column["kind"] == "number":
            ready = all(type(c) in (float, int) and not abs(c) > LARGEST for c in cells)
            return [[cell] for cell in cells] if ready else None
        if levels := self._levels.get(column["name"]):
            codes = [levels.exact.get(cell, -1) if type(cell) is str else -1 for cell in cells]
            return None if -1 in codes else [[code] for code in codes]
        return None

    def _features(self, cells: pd.Series, column: Column) -> np.ndarray:
        name, kind = column["name"], column["kind"]
        if kind in ("number", "duration"):
            return _for_float32(magnitudes(cells, column), column)[:, None]
        cells = without(cells, column["na_values"])
        if kind == "category":
            return self._levels[name].codes(cells)[:, None]
        if kind == "text":
            any_script = column.get("any_script", False)
            return to_word_ids(cells, self._vocabularies[name], column["slots"], any_script)
        return _date_parts(to_dates(cells, column).to_numpy(), column)


def _date_parts(dates: np.ndarray, column: Column) -> np.ndarray:
    """Give each date its DATE_PARTS."""
    days, months = dates.astype("datetime64[D]"), dates.astype("datetime64[M]")
    parts = np.empty((len(dates), len(DATE_PARTS)))
    parts[:, 0] = _for_float32(days_since_1970(dates), column)
    parts[:, 1], parts[:, 2] = months.astype(int) % 12 + 1, (days - months).astype(int) + 1
    parts[:, 3] = (days.astype(int) + WEEKDAY_OF_1970) % 7
    parts[:, 4] = dates.astype("datetime64[h]").astype(int) % 24
    parts[np.isnat(dates)] = np.nan
    if "direction" in column:  # a month or a weekday starts again, and would escape it
        parts[:, 1:] = 0
    if column.get("is_cyclic"):
        parts[:, : DATE_PARTS.index("day_of_week")] *= 0  # a missing date stays missing
    return parts


def missing_cells(block: np.ndarray, column: Column) -> np.ndarray:
    """Which rows of one column's part of the matrix hold nothing."""
    if column["kind"] == "category":
        return block[:, 0] == len(column["levels"]) + 1
    return block[:, 0] == 0 if column["kind"] == "text" else np.isnan(block[:, 0])
