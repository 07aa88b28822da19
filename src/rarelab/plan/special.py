"""The columns that govern the split, or give each row a weight or a cost."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from rarelab.columns.clock import Clock, parse_span
from rarelab.columns.dates import describe_dates
from rarelab.columns.kinds import cell_error, find_kind
from rarelab.columns.names import find_column, find_columns
from rarelab.columns.rows import Rows
from rarelab.errors import InputError, require_cells
from rarelab.history.events import NO_ENTITY, entity_keys
from rarelab.plan.splitting.splitter import Splitter
from rarelab.plan.splitting.time_cut import Delay
from rarelab.runtime.cells import PLAIN, CellError, as_text, canonical, parse_numbers, to_numbers
from rarelab.runtime.columns import Column, Reading
from rarelab.runtime.dates import days_since_1970, parse_dates
from rarelab.runtime.model import StoredCost
from rarelab.settings import SplitSettings, flag

_LEAST_ENTITIES = 20
_BEFORE_ALL_TIMES = -1e15
_COSTS = ("cost_false_alarm", "cost_miss")


def column_of(frame: pd.DataFrame, settings: SplitSettings, setting: str) -> pd.Series:
    return frame[find_column(getattr(settings, setting), list(frame.columns), flag(setting))]


def reserved_roles(frame: pd.DataFrame, settings: SplitSettings) -> dict[str, str]:
    roles = {"group_column": "group", "time_column": "time", "sample_weight": "weight"}
    return {
        column_of(frame, settings, setting).name: role
        for setting, role in roles.items()
        if getattr(settings, setting)
    }


def read_splitter(frame: pd.DataFrame, y: np.ndarray, settings: SplitSettings) -> Splitter:
    splitter = Splitter(y)
    if settings.group_column:
        cells, groups = column_of(frame, settings, "group_column"), read_groups(frame, settings)
        if not settings.is_split_chosen:
            require_groups(cells, groups < 0)
        splitter = replace(splitter, groups=own_code_where_missing(groups))
    if settings.time_column:
        cells = column_of(frame, settings, "time_column")
        reading = time_reading(cells, settings)
        times = read_times(cells, reading, settings.is_split_chosen)
        gap = (
            parse_span(settings.time_gap, bool(reading), "The time gap") if settings.time_gap else 0
        )
        splitter = replace(splitter, times=times, delay=Delay(gap))
    return splitter


def entity_to_split_by(frame: pd.DataFrame, settings: SplitSettings) -> str | None:
    """Name the first entity that has enough values to be dealt into folds."""
    names = find_columns(settings.entities, list(frame.columns), "--entities")
    return next((name for name in names if frame[name].nunique() >= _LEAST_ENTITIES), None)


def read_entities(frame: pd.DataFrame, name: str | None, na_values: list[str]) -> np.ndarray:
    """Return a number for each row's entity. A row without one gets a number of its own."""
    own = NO_ENTITY + 1 + frame.index.to_numpy()
    keys = entity_keys(frame[name], na_values) if name else own
    return np.where(keys == NO_ENTITY, own, keys)


def read_queues(frame: pd.DataFrame, settings: SplitSettings) -> np.ndarray:
    """Return each row's day and first entity. A time that is a number has its whole part as day."""
    cells = column_of(frame, settings, "time_column")
    days = np.floor(read_times(cells, time_reading(cells, settings))).astype(np.int64)
    first = next(iter(find_columns(settings.entities, list(frame.columns), "--entities")), None)
    return np.column_stack([days, read_entities(frame, first, settings.na_values)])


def require_groups(cells: pd.Series, is_empty: np.ndarray) -> None:
    require_cells(cells, is_empty, "holds the groups, but has no value")


def read_groups(frame: pd.DataFrame, settings: SplitSettings) -> np.ndarray:
    """Return a code for each row's group, and -1 where the cell is empty."""
    cells = column_of(frame, settings, "group_column")
    return pd.factorize(as_text(cells).map(canonical, na_action="ignore"))[0]


def own_code_where_missing(codes: np.ndarray) -> np.ndarray:
    """Make each row without a group a group of its own."""
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def time_reading(cells: pd.Series, settings: SplitSettings) -> Reading | None:
    """Say how to read a time column's dates, or return None if it holds numbers."""
    if cells.dtype.kind == "M" or settings.date_format or parse_numbers(cells)[1].any():
        return describe_dates(cells, settings.date_format)
    return None


def describe_time_column(frame: pd.DataFrame, settings: SplitSettings) -> Column:
    """Describe the time column as a model's columns are, so that other rows are read alike."""
    cells = column_of(frame, settings, "time_column")
    reading = time_reading(cells, settings)
    kind = "date" if reading else "number"
    return cast(Column, {"name": cells.name, "kind": kind, **(reading or {})})


def clock_of(frame: pd.DataFrame, settings: SplitSettings) -> Clock:
    cells = column_of(frame, settings, "time_column")
    return Clock.of(describe_time_column(frame, settings), cells)


def times_or_nan(cells: pd.Series, reading: Reading | None) -> np.ndarray:
    """Return the times, in days if they are dates."""
    if reading:
        return days_since_1970(parse_dates(cells, reading["format"], reading.get("first_year"))[0])
    times = parse_numbers(cells)[0]
    return np.where(np.isinf(times), np.nan, times)


def read_times(cells: pd.Series, reading: Reading | None, is_chosen: bool = False) -> np.ndarray:
    """Return the times. If RareLab has chosen the column, rows without a time come first."""
    times = times_or_nan(cells, reading)
    if is_chosen:
        return np.nan_to_num(times, nan=_BEFORE_ALL_TIMES)
    require_cells(cells, np.isnan(times), "holds the times, but has no date or number")
    return times


def describe_costs(frame: pd.DataFrame, settings: SplitSettings) -> list[StoredCost] | None:
    """What a model stores to find a row's costs, if either comes from a column."""
    if not any(isinstance(getattr(settings, name, None), str) for name in _COSTS):
        return None
    costs: list[StoredCost] = []
    for name in _COSTS:
        cost = getattr(settings, name)
        if isinstance(cost, str):
            cells = column_of(frame, settings, name)
            cost = {"name": cells.name, "kind": "number", "na_values": []}
            cost |= {} if (marks := _marks(cells)) == list(PLAIN) else {"marks": marks}
            cost["median"] = float(np.median(_amounts(cells, "cost")))
        costs.append(cost)
    return costs


def read_rows(
    frame: pd.DataFrame, values: np.ndarray, y: np.ndarray, settings: SplitSettings
) -> Rows:
    """Give all of a table's rows their weights and costs."""
    rows = read_batch(frame, values, y, settings)
    if settings.sample_weight and (rows.class_totals() == 0)[np.unique(y)].any():
        name = column_of(frame, settings, "sample_weight").name
        raise InputError(f"Column {name!r} gives one class a total weight of 0. Correct it.")
    return replace(rows, queues=read_queues(frame, settings)) if settings.top_k else rows


def read_batch(
    frame: pd.DataFrame, values: np.ndarray, y: np.ndarray, settings: SplitSettings
) -> Rows:
    """Give some of a table's rows their weights and costs."""
    weights = fit_weights = costs = None
    if settings.sample_weight:
        weights = fit_weights = _amounts(column_of(frame, settings, "sample_weight"), "weight")
    if settings.negative_rate:
        weights = np.where(y, 1, 1 / settings.negative_rate) * (1 if weights is None else weights)
    given: dict[str, Any] = {name: getattr(settings, name, None) for name in _COSTS}
    if any(isinstance(cost, str) for cost in given.values()):
        each = [
            _amounts(column_of(frame, settings, name), "cost") if isinstance(cost, str) else cost
            for name, cost in given.items()
        ]
        costs = np.column_stack(np.broadcast_arrays(*each))
    return Rows(values, y, weights, fit_weights, costs)


def _marks(cells: pd.Series) -> list[str | None]:
    if cells.dtype.kind in "iufb":
        return list(PLAIN)
    kind = find_kind(cells, None, [])
    return list(kind.get("marks", PLAIN) if isinstance(kind, dict) else PLAIN)


def _amounts(cells: pd.Series, what: str) -> np.ndarray:
    try:
        amounts = to_numbers(cells, _marks(cells))
    except CellError as error:
        raise cell_error(error) from None
    require_cells(
        cells,
        ~(amounts >= 0) | np.isinf(amounts),
        f"gives each row's {what}, but has no finite number of 0 or more",
    )
    return amounts
