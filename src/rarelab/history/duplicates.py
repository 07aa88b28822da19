"""Counting an event once if several files have it, also where one has rounded it."""

import numpy as np
import polars as pl

from rarelab.columns.clock import DAY, MINUTE, Clock

_SECOND = 10**6
_MOST_DECIMALS = 6
_SIX_DIGITS = 1e-5  # many programs write no more of a number


def counted_once(events: pl.DataFrame, clock: Clock) -> pl.DataFrame:
    """Merge the events that several sources have. Equal rows within one source stay apart.

    The first source gives an event's time and numbers, and the first that knows it gives the label.
    """
    kept, *later = events.with_row_index("event").sort("source").partition_by("source")
    for source in later:
        pairs = _pairs(kept, source, clock)
        labelled = kept.join(pairs, "event", "left").with_columns(pl.coalesce("label", "label 2"))
        others = source.join(pairs, left_on="event", right_on="event 2", how="anti")
        kept = pl.concat([labelled.select(source.columns), others])
    return kept.drop("event")


def _pairs(first: pl.DataFrame, second: pl.DataFrame, clock: Clock) -> pl.DataFrame:
    """Pair equal events, and then those that are equal at the coarser source's precision."""
    values = [name for name in first.columns if name.startswith("value ")]
    steps = [_time_step(side["time"].to_numpy(), clock) for side in (first, second)]
    is_close = pl.lit(True)
    for name in values:
        units = [_last_digit(side[name].drop_nulls().to_numpy()) for side in (first, second)]
        one, other = pl.col(name), pl.col(f"{name} 2")
        tolerance = (max(units) / 2 if units[0] != units[1] else 0) + _SIX_DIGITS * one.abs()
        is_close &= one.eq_missing(other) | ((one - other).abs() <= tolerance)

    # Writers cut a time off or round it, but none rounds it to the next minute or day.
    times, step = [pl.col("time")], max(steps)
    if steps[0] != steps[1]:
        shifts = [0, step // 2] if step <= _SECOND else [0]
        times += [(pl.col("time") + shift) // step for shift in shifts]
    first, second = _beside(first, second, step), _beside(second, first, step)
    paired = []
    for exact in (values, []):
        for time in times:
            keys = ["identity", "moment", *exact]
            left, right = (
                side.sort(*values, "time", "label", "event", nulls_last=True)
                .with_columns(moment=time)
                .with_columns(copy=pl.int_range(pl.len()).over(keys))
                for side in (first, second)
            )
            pairs = left.join(right, [*keys, "copy"], suffix=" 2", nulls_equal=True, coalesce=False)
            paired.append(pairs := pairs.filter(is_close).select("event", "event 2", "label 2"))
            first = first.join(pairs, "event", "anti")
            second = second.join(pairs, left_on="event", right_on="event 2", how="anti")
    return pl.concat(paired)


def _beside(events: pl.DataFrame, others: pl.DataFrame, step: int) -> pl.DataFrame:
    """Keep the events from the time that the others cover."""
    if others.is_empty():
        return events.clear()
    times = others["time"].to_numpy()
    return events.filter(pl.col("time").is_between(times.min() - step, times.max() + step))


def _time_step(times: np.ndarray, clock: Clock) -> int:
    """Return the precision of some times, such as a millisecond or a day."""
    steps = [10**power for power in range(7)] + ([MINUTE, DAY] if clock.has_dates else [])
    common = np.gcd.reduce(times)
    return max(step for step in steps if step <= clock.unit and common % step == 0)


def _last_digit(numbers: np.ndarray) -> float:
    """Return the precision of some numbers, such as 0.01."""
    for decimals in range(_MOST_DECIMALS + 1):
        if np.array_equal(numbers.round(decimals).astype("f4"), numbers.astype("f4")):
            return 10.0**-decimals
    return 0.0
