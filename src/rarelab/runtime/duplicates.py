"""Counting an event once if several sources have it, also where one has rounded it."""

import numpy as np

from .clock import DAY, MINUTE, Clock

_SECOND = 10**6
_MOST_DECIMALS = 6
_SIX_DIGITS = 1e-5  # many programs write no more of a number


def counted_once(events: np.ndarray, clock: Clock) -> np.ndarray:
    """Merge the events that several sources have. Equal rows within one source stay apart.

    The first source gives an event's time and numbers, and the first that knows it gives the label.
    """
    kept, *later = (events.compress(events["source"] == n) for n in np.unique(events["source"]))
    for source in later:
        if may_overlap(kept["time"], source["time"], clock):
            originals, copies = _pairs(kept, source, clock)
            is_unknown = np.isnan(kept["label"][originals])
            kept["label"][originals[is_unknown]] = source["label"][copies[is_unknown]]
            source = np.delete(source, copies)
        kept = np.concatenate([kept, source])
    return kept


def may_overlap(first: np.ndarray, second: np.ndarray, clock: Clock) -> bool:
    """Tell from two sources' times whether any event can be in both."""
    if not (len(first) and len(second)):
        return False
    steps = {_time_step(times, clock) for times in (first, second)}
    distance = max(first.min() - second.max(), second.min() - first.max())
    return bool(distance <= (max(steps) if len(steps) > 1 else 0))


def _pairs(first: np.ndarray, second: np.ndarray, clock: Clock) -> tuple[np.ndarray, np.ndarray]:
    """Pair equal events, and then those that are equal at the coarser source's precision."""
    steps = [_time_step(side["time"], clock) for side in (first, second)]
    units = np.array([[*map(_last_digit, side["values"].T)] for side in (first, second)])
    rounding, step = np.where(units[0] != units[1], units.max(axis=0) / 2, 0), max(steps)
    # Writers cut a time off or round it, but none rounds it to the next minute or day.
    precisions = [(0, 1)]
    if steps[0] != steps[1]:
        precisions += [(shift, step) for shift in ([0, step // 2] if step <= _SECOND else [0])]

    events, originals, copies = np.concatenate([first, second]), [], []
    left = _beside(first["time"], second["time"], step)
    right = _beside(second["time"], first["time"][left], step) + len(first)
    unpaired = np.append(left, right)
    for is_exact in (True, False):
        for shift, size in precisions:
            some = events.take(unpaired)
            keys = [some["identity"], (some["time"] + shift) // size]
            keys += [*some["values"].view("i4").T] if is_exact else []
            one, other = _matched(some, keys, unpaired >= len(first))
            a, b = (some["values"][places].astype(float) for places in (one, other))
            is_close = np.abs(a - b) <= rounding + _SIX_DIGITS * np.abs(a)
            is_same = (is_close | (np.isnan(a) & np.isnan(b))).all(axis=1)
            originals.append(unpaired[one[is_same]])
            copies.append(unpaired[other[is_same]] - len(first))
            unpaired = np.delete(unpaired, np.append(one[is_same], other[is_same]))
    return np.concatenate(originals), np.concatenate(copies)


def _matched(
    events: np.ndarray, keys: list[np.ndarray], is_second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Among events with equal keys, pair the nth of the first source with that of the second."""
    order = np.lexsort(
        [*keys, is_second, *events["values"].T, events["time"], events["label"]][::-1]
    )
    is_start = np.ones(len(order), dtype=bool)
    is_start[1:] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    group, is_second = is_start.cumsum() - 1, is_second[order]
    of_first = np.bincount(group, ~is_second).astype(int)[group]
    partners = np.arange(len(order)) - of_first
    has_partner = is_second & (partners < np.flatnonzero(is_start)[group] + of_first)
    return order[partners[has_partner]], order[has_partner]


def _beside(times: np.ndarray, others: np.ndarray, step: int) -> np.ndarray:
    """Find the times that the others cover."""
    if not len(others):
        return np.empty(0, int)
    return np.flatnonzero((times >= others.min() - step) & (times <= others.max() + step))


def _time_step(times: np.ndarray, clock: Clock) -> int:
    """Return the precision of some times, such as a millisecond or a day."""
    steps = [10**power for power in range(7)] + ([MINUTE, DAY] if clock.has_dates else [])
    common = int(np.gcd.reduce(times))
    return max(step for step in steps if step <= clock.unit and common % step == 0)


def _last_digit(numbers: np.ndarray) -> float:
    """Return the precision of some numbers, such as 0.01."""
    numbers = numbers[~np.isnan(numbers)].astype(float)
    for decimals in range(_MOST_DECIMALS + 1):
        if np.array_equal(numbers.round(decimals).astype("f4"), numbers.astype("f4")):
            return 10.0**-decimals
    return 0.0
