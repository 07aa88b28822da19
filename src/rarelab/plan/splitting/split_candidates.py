"""Finding the columns by which rows may hang together: ids that repeat, and times."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter
from scipy.stats import chi2

from rarelab.columns.dates import describe_dates
from rarelab.columns.kinds import are_codes
from rarelab.columns.names import is_named_like_an_id, names_a_birth, names_an_entity, words_in
from rarelab.errors import InputError
from rarelab.plan.roles import own_code_where_missing
from rarelab.runtime.cells import LEAST_ROUNDED, parse_numbers
from rarelab.runtime.clock import times_or_nan
from rarelab.runtime.columns import Reading
from rarelab.samplers.view import evenly_spaced

_GLANCE_ROWS = 2_000
_LEAST_IDS, _MANY_IDS, _FEW_ROWS_AN_ID = 20, 100, 30
_EVEN_FACTOR = 5  # between the rows of a small id and of a large one
_LEAST_DATES, _LEAST_NUMBERED_TIMES = 8, 32  # a day of the month is no time
_MOST_MISSING_TIMES = 0.1
_TIME_BINS, _MEDIAN_BINS, _CHANCE_OF_SPELLS = (60, 500), 15, 0.001
# The correlation between the labels of two rows with the same value.
_LEAST_SHARING, _STRONG_SHARING = 0.02, 0.4
# New rows come from the same places, and are of the same kinds, as the old ones.
_RECURRING_NAME = re.compile(
    r"\b(state|country|county|region|province|city|town|district|area|zip|zipcode|postcode|postal"
    r"|shop|store|branch|office|outlet|type|category|class|kind|diag|diagnosis|age)s?\b"
)
_TIME_NAME = re.compile(
    r"(^time|(?<!per )\b(timestamp|ts|date|datetime|day|week|month|period|step))$"
)
_EPOCH_NAME, _LEAST_EPOCH = re.compile(r"\b(time|at|epoch)\b"), 1e8


@dataclass(frozen=True)
class SplitCandidate:
    """`values` has each row's code or time. An id's `sharing` says how alike its rows' labels are.

    Unless it `is_surely_an_id`, the column may be an ordinary category, whose own effect is no
    flattery. It then counts only if the other columns give its value away.
    """

    kind: Literal["group", "time"]
    name: str
    values: np.ndarray
    sharing: float = 0.0
    is_surely_an_id: bool = True


def find_candidates(
    frame: pd.DataFrame, y: np.ndarray, names: Iterable[str], date_format: str | None
) -> list[SplitCandidate]:
    """List the ids, the likeliest first, and then the times, the latest first."""
    glance = frame.iloc[evenly_spaced(np.arange(len(frame)), _GLANCE_ROWS)]
    ids, times, is_rare = [], [], y == np.bincount(y).argmin()
    for name in names:
        # Nested or binary cells and ambiguous dates are refused or left out later.
        with suppress(InputError, TypeError, NotImplementedError, UnicodeError):
            if len(distinct := glance[name].drop_duplicates().dropna()) < _LEAST_DATES:
                continue
            numbers, odd = parse_numbers(distinct)
            reading = describe_dates(distinct, date_format) if odd.any() else None
            is_time = bool(reading) or (not odd.any() and _is_numbered_time(name, numbers))
            if is_time and not names_a_birth(name):
                times += _as_time(frame[name], reading)
            elif len(distinct) >= _LEAST_IDS:
                are_long_codes = np.nanmax(numbers, initial=0) >= LEAST_ROUNDED and are_codes(
                    distinct, numbers
                )
                ids += _as_id(frame[name], is_rare, is_number=not (odd.any() or are_long_codes))

    def doubt(id_: SplitCandidate) -> tuple[bool, bool, bool, float]:
        numbers, odd = parse_numbers(glance[id_.name])
        has_decimals = (numbers % 1 > 0).any()
        return not is_named_like_an_id(id_.name), not odd.any(), has_decimals, -id_.sharing

    return sorted(ids, key=doubt) + sorted(times, key=lambda time: -np.median(time.values))


def _is_numbered_time(name: str, numbers: np.ndarray) -> bool:
    words = words_in(name)
    is_epoch = _EPOCH_NAME.search(words) and np.nanmin(numbers) > _LEAST_EPOCH
    return len(numbers) >= _LEAST_NUMBERED_TIMES and bool(is_epoch or _TIME_NAME.search(words))


def _as_time(cells: pd.Series, reading: Reading | None) -> list[SplitCandidate]:
    times = times_or_nan(cells, reading)
    if np.isnan(times).mean() > _MOST_MISSING_TIMES:
        return []
    return [SplitCandidate("time", str(cells.name), np.nan_to_num(times, nan=np.nanmin(times)))]


def _as_id(cells: pd.Series, is_rare: np.ndarray, is_number: bool) -> list[SplitCandidate]:
    """Take a column for an id if rows with the same value share their label beyond chance."""
    name = str(cells.name)
    is_named = is_named_like_an_id(name)
    # Measurements repeat too, so a number without an id's name must be very like one.
    may_be_a_measure = is_number and not is_named
    repeated = cells[is_rare].duplicated(keep=False).mean()
    is_recurring = _RECURRING_NAME.search(words_in(name)) and not names_an_entity(name)
    if is_recurring or repeated <= _STRONG_SHARING * may_be_a_measure:
        return []
    codes = own_code_where_missing(pd.factorize(cells)[0])
    sizes, sharing = np.bincount(codes), _sharing(codes, is_rare)
    is_strong, are_many = sharing >= _STRONG_SHARING, np.count_nonzero(sizes > 1) >= _MANY_IDS
    least, usual, most = np.quantile(sizes[codes], [0.2, 0.5, 0.8])
    if may_be_a_measure:
        is_id = (
            are_many
            and least > 1
            and most <= _EVEN_FACTOR * least
            and sharing >= _STRONG_SHARING / 2
        )
    else:
        # Beside a positive, another is at least twice as likely.
        is_clear = sharing >= min(is_rare.mean(), _STRONG_SHARING / 2)
        is_id = sharing >= _LEAST_SHARING and (is_named or is_strong or (are_many and is_clear))
    is_small = are_many and usual <= _FEW_ROWS_AN_ID
    is_sure = names_an_entity(name) or (is_strong and (is_named or is_small))
    is_sure |= are_many and usual <= _FEW_ROWS_AN_ID / 2 and sharing >= _STRONG_SHARING / 2
    return [SplitCandidate("group", name, codes, sharing, bool(is_sure))] if is_id else []


def _sharing(codes: np.ndarray, is_rare: np.ndarray) -> float:
    """Estimate the correlation of two labels of one group. It is 0 if chance could explain it."""
    sizes, hits, rate = np.bincount(codes), np.bincount(codes, is_rare), is_rare.mean()
    if not len(of_rare := codes[is_rare & (sizes[codes] > 1)]):
        return 0.0
    excess = np.mean((hits[of_rare] - 1) / (sizes[of_rare] - 1)) - rate
    by_chance = 3 * np.sqrt(
        2 * rate * (1 - rate) * np.mean(1 / (sizes[of_rare] - 1)) / len(of_rare)
    )
    return float(excess / (1 - rate)) if excess > by_chance else 0.0


def has_spells(times: np.ndarray, y: np.ndarray) -> bool:
    """Tell whether the rate of positives has peaks in time, and not just a trend or a step.

    A running median follows the latter two, so the rates then differ from it by chance alone.
    """
    for count in np.minimum(_TIME_BINS, max(np.bincount(y).min(), _TIME_BINS[0])):
        edges = np.unique(np.quantile(times, np.linspace(0, 1, count + 1)[1:-1]))
        bins = np.unique(np.searchsorted(edges, times), return_inverse=True)[1]
        sizes = np.bincount(bins)
        rates = np.bincount(bins, y) / sizes
        usual = median_filter(rates, _MEDIAN_BINS, mode="nearest")
        variance = np.maximum(usual * (1 - usual), y.mean() * (1 - y.mean())) / sizes
        if chi2.sf(((rates - usual) ** 2 / variance).sum(), len(sizes)) < _CHANCE_OF_SPELLS:
            return True
    return False
