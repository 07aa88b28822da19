"""Reading a column of raw cells as durations."""

import numpy as np
import pandas as pd

from .cells import CellError, as_text, is_missing


def parse_durations(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Durations, and times of day, in seconds; and which cells were neither one nor missing."""
    odd = np.zeros(len(column), dtype=bool)
    if column.dtype.kind != "m":
        text = as_text(column)
        clock = text.str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
        # pandas would take a bare number for nanoseconds.
        column = pd.to_timedelta(clock.where(clock.str.contains(r":|^-?P|day")), errors="coerce")
        odd = column.isna().to_numpy() & ~is_missing(text)
    return column.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan), odd


def to_seconds(column: pd.Series) -> np.ndarray:
    seconds, odd = parse_durations(column)
    if odd.any():
        raise CellError(column, odd, "times or durations, such as 07:30:00")
    return seconds
