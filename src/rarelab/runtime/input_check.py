"""Noticing rows that can be scored, but that most likely come from a broken pipeline."""

import numpy as np
import pandas as pd

from .columns import State, find_columns, places

_UNLIKELY = 0.01
# Format 1 stored no shares. This one makes seven rows in a row unlikely.
_ASSUMED_SHARE = 0.5


class InputCheck:
    """Counts over any number of batches."""

    def __init__(self, state: State) -> None:
        self._columns, self._profile = state["columns"], state.get("profile")
        self._firsts = [place.start for place in places(self._columns)]
        self._other = np.array([len(c.get("levels", ())) or np.nan for c in self._columns])
        is_text = [column["kind"] == "text" for column in self._columns]
        self._nothing = np.where(is_text, 0, self._other + 1)
        self._rows = self._empty_rows = 0
        self._missing, self._unseen = np.zeros((2, len(self._columns)), dtype=int)

    def add(self, values: np.ndarray, frame: pd.DataFrame) -> None:
        cells = values[:, self._firsts]
        missing = np.isnan(cells) | (cells == self._nothing)
        for place, column in enumerate(self._columns):
            if "missing_level" in column:  # its code no longer tells
                (position,) = find_columns(frame.columns, [column["name"]])
                missing[:, place] = frame.iloc[:, position].isna().to_numpy()
        self._rows += len(cells)
        self._empty_rows += int(missing.all(axis=1).sum())
        self._missing += missing.sum(axis=0)
        self._unseen += (cells == self._other).sum(axis=0)

    def faults(self) -> list[str]:
        rows, faults = self._rows, []
        if self._empty_rows:
            faults.append(f"{self._empty_rows:,} of {rows:,} rows have every cell empty.")
        if self._empty_rows == rows:
            return faults
        for place in np.flatnonzero(self._missing + self._unseen == rows).tolist():
            name, unseen = self._columns[place]["name"], int(self._unseen[place])
            if not unseen and self._usual_share(place, -1) ** rows < _UNLIKELY:
                faults.append(f"Column {name!r} is empty in all {rows:,} rows.")
            elif unseen and self._usual_share(place, -2) ** unseen < _UNLIKELY:
                faults.append(
                    f"Column {name!r} has only levels that training never saw, in {unseen:,} rows."
                )
        return faults

    def _usual_share(self, place: int, bin_number: int) -> float:
        """In the profile a column's last bin is missing, and a category's last but one others."""
        if not self._profile:
            return _ASSUMED_SHARE
        return float(self._profile["columns"][place]["shares"][bin_number])
