"""Numbers and lists as a sentence has them."""

from collections.abc import Sequence

import numpy as np

# The intervals of a score and of a difference that rest on too few positives to tell anything.
ANY_SCORE, ANY_DIFFERENCE = (0.0, 1.0), (-1.0, 1.0)
TOO_FEW = "too few positives for an interval"


def counted(count: float, noun: str) -> str:
    """Write a count with its noun: "1 row", or "1,200 rows"."""
    return f"{count:,.0f} {noun}" if round(count) == 1 else f"{count:,.0f} {noun}s"


def joined(items: Sequence[str], most: int = 8) -> str:
    """Write a list: "a, b and c", or beyond `most` items, "a, b and 5 more"."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def percent(share: float) -> str:
    """Write a share with three significant digits, such as 12.3% or 0.0417%."""
    return f"{_significant(100 * share)}%"


def probability(value: float) -> str:
    """Write a probability with three significant digits of its distance from 0 or from 1."""
    if not 0.9 < value < 1:
        return _significant(value)
    return f"{value:.{2 - int(np.floor(np.log10(1 - value)))}f}"


def amount(value: float) -> str:
    """Write an amount of money, which has the unit of the user's costs."""
    return f"{value:z,.0f}" if abs(value) >= 100 else _significant(value)


def saves(money: float) -> str:
    """Write what a model saves, which may be less than nothing."""
    verb, more = ("saves", "against") if money >= 0 else ("costs", "more than")
    return f"{verb} {amount(abs(money))} {more} flagging nothing"


def with_interval(score: float, interval: Sequence[float] | None) -> str:
    """Write a score with its interval, in as many digits as tell the two ends apart."""
    # An earlier model's card may have an interval without width.
    if interval is None or interval[0] == interval[1]:
        return f"{score:.3f}"
    low, high = interval
    if (low, high) == ANY_SCORE:
        return f"{score:.3f} ({TOO_FEW})"
    digits = 2 if high - low >= 0.02 and high >= 0.1 else max(3, digits_apart(low, high))
    return f"{score:.3f} ({low:.{digits}f} to {high:.{digits}f})"


def digits_apart(low: float, high: float) -> int:
    """Count the decimals that two different numbers need in order to look different."""
    return int(np.ceil(-np.log10(high - low)))


def _significant(value: float) -> str:
    return np.format_float_positional(value + 0.0, 3, unique=False, fractional=False, trim="-")
