"""Measuring how often the rows of an entity follow each other, for the choice of its windows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Rhythm:
    """How an entity's rows follow each other.

    `interval` is the median time to the next row, and `rows` the number of times at which the
    entity of a typical row occurs. `varying` names the columns that change within an entity.
    """

    interval: float
    rows: float
    varying: list[str]


def rhythm(events: np.ndarray, columns: list[str]) -> Rhythm:
    """Measure the rhythm of some entities. `columns` names the events' values."""
    if not len(events):
        return Rhythm(np.inf, 0, [])
    events = events[np.lexsort((events["time"], events["key"]))]
    is_first = np.append(True, events["key"][1:] != events["key"][:-1])
    pauses, firsts = np.diff(events["time"], prepend=0), np.flatnonzero(is_first)
    is_later = ~is_first & (pauses > 0)
    times = np.add.reduceat(is_first | is_later, firsts, dtype=int)
    least, greatest = (end.reduceat(events["values"], firsts) for end in (np.fmin, np.fmax))
    return Rhythm(
        interval=float(np.median(pauses[is_later])) if is_later.any() else np.inf,
        rows=float(np.median(times[is_first.cumsum() - 1])),
        varying=[
            name
            for name, changes in zip(columns, (greatest > least).T, strict=True)
            if changes.any()
        ],
    )
