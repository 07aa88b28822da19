"""Noticing rows that can be scored, but that most likely come from a broken pipeline."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .cells import AmbiguousCellsError
from .columns import places
from .events import cells_of
from .levels import PANDAS_MISSING
from .model import Model

_UNLIKELY = 0.01
# For a model without a profile. This share makes seven rows in a row unlikely.
_ASSUMED_SHARE = 0.5
# A column with fewer missing cells than this share in training counts as having had next to none.
_FEW_MISSING = 0.005
_NOTABLE_SHARE = 0.01
_LISTED_COLUMNS = 8
# From so many rows on, a column without a filled cell has stopped arriving. Fewer may be one case.
_MANY_ROWS = 50
_ALL_BUT_IMPOSSIBLE = 1e-6
# Columns matter from this importance on, or from half that of the most important one.
_IMPORTANT = 0.1
# In the profile, a column's last bin is for missing cells, and the one before for other levels.
_MISSING, _OTHER = -1, -2


class EmptyColumnError(ValueError):
    """A column that the model relies on has no filled cell."""


class InputCheck:
    """Counts suspect cells over any number of batches."""

    def __init__(self, model: Model) -> None:
        self._columns, self._profile, self._fits = model.columns, model.profile, model.fits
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
                missing[:, place] = cells_of(frame, column["name"]).isna().to_numpy()
        self._rows += len(cells)
        self._empty_rows += int(missing.all(axis=1).sum())
        self._missing += missing.sum(axis=0)
        self._unseen += (cells == self._other).sum(axis=0)

    def counts(self) -> np.ndarray:
        """Return all that has been counted, for `add_counts` of another check of this model."""
        return np.concatenate([[self._rows, self._empty_rows], self._missing, self._unseen])

    def add_counts(self, counts: np.ndarray) -> None:
        total = self.counts() + counts
        self._rows, self._empty_rows = total[:2].tolist()
        self._missing, self._unseen = total[2:].reshape(2, -1)

    def refuse_empty_columns(self, importances: Callable[[], np.ndarray] | None = None) -> None:
        """Raise if columns that matter are wholly empty, where they were not in training.

        `importances` computes them for a model whose profile has none.
        """
        if not self._profile or self._rows < _MANY_ROWS:
            return
        empty = [
            place
            for place in np.flatnonzero(self._missing == self._rows).tolist()
            if self._usual_share(place, _MISSING) ** self._rows < _ALL_BUT_IMPOSSIBLE
        ]
        # History columns are empty for many reasons. They count only beside one of the file's own.
        columns = [self._columns[place] for place in empty]
        names = [column["name"] for column in columns if not column.get("is_history")]
        if not names:
            return
        importance = importances() if importances else self._profile.importances
        if importance[empty].sum() >= min(_IMPORTANT, importance.max() / 2):
            counts = dict.fromkeys(names, self._rows)
            raise EmptyColumnError(
                f"Every cell is empty in {_listed(counts, self._rows)}. The training rows had "
                "values there, and the model relies on them, so its scores would be wrong. Restore "
                "those values. If they are gone for good, run `rarelab search` with --drop."
            )

    def refuse_lost_levels(self, values: np.ndarray, frame: pd.DataFrame) -> None:
        """Raise if missing cells have taken the place of a level such as NA, as in `read_csv`."""
        for place in np.flatnonzero(self._missing).tolist() if self._profile else []:
            column = self._columns[place]
            codes = [n for n, name in enumerate(column.get("levels", [])) if name in PANDAS_MISSING]
            share = sum(self._usual_share(place, code) for code in codes)
            if "missing_level" in column or (1 - min(share, 1)) ** self._rows > _UNLIKELY:
                continue
            excess = cells_of(frame, column["name"]).isna().mean() - self._usual_share(
                place, _MISSING
            )
            is_like_it = share / 2 < excess < min(2 * share, 1 - self._usual_share(place, _MISSING))
            if is_like_it and not np.isin(values[:, self._firsts[place]], codes).any():
                raise AmbiguousCellsError(
                    f"Column {column['name']!r} has missing cells in place of its level "
                    f"{column['levels'][codes[0]]!r}, which pandas.read_csv reads as missing. Read "
                    "the rows with keep_default_na=False. If the cells really are missing, give "
                    "them as empty text."
                )

    def faults(self) -> list[str]:
        rows, faults = self._rows, []
        if self._empty_rows:
            faults.append(f"{self._empty_rows:,} of {rows:,} rows have every cell empty.")
        if self._empty_rows == rows:
            return faults
        missing = self._missing - self._empty_rows
        by_fault: dict[str, dict[str, int]] = {}
        is_checked = [not column.get("is_id") for column in self._columns]  # ids come and go
        for place in np.flatnonzero((missing + self._unseen) * is_checked).tolist():
            for fault, count in (
                (self._missing_fault(place), missing[place]),
                (self._level_fault(place), self._unseen[place]),
            ):
                if fault and count:
                    by_fault.setdefault(fault, {})[self._columns[place]["name"]] = int(count)
        return faults + [fault.format(_listed(counts, rows)) for fault, counts in by_fault.items()]

    def _missing_fault(self, place: int) -> str | None:
        """Say what became of unusual missing cells. {} stands for the columns."""
        usual = self._usual_share(place, _MISSING)
        if self._fills_missing(place) and usual < _FEW_MISSING:
            return (
                "Cells are empty in {}, where the training rows had next to none missing. They "
                "are scored as typical values."
            )
        if self._takes_missing_for_extreme(place):
            return (
                "Cells are empty in {}. Where its training rows had none missing, this model may "
                "score them like extreme values. Fill them, or retrain the model with "
                "`rarelab retrain`."
            )
        if self._missing[place] == self._rows and usual**self._rows < _UNLIKELY:
            return "Every cell is empty in {}."
        return None

    def _fills_missing(self, place: int) -> bool:
        column, index = self._columns[place], self._firsts[place]
        fits = [fit for fit in self._fits if "typical" in fit]
        if not fits or column["kind"] == "text" or "missing_level" in column:
            return False
        if column["kind"] == "category" and np.isnan(fits[0]["missing_codes"][index]):
            # Its levels are encoded by their rates. If none was missing, that is the mean rate.
            return self._usual_share(place, _MISSING) == 0
        return any(not np.isnan(fit["typical"][index]) for fit in fits)

    def _takes_missing_for_extreme(self, place: int) -> bool:
        """Tell whether a tree gets missing cells unfilled, although it has learnt from none."""
        had_missing = self._profile and self._usual_share(place, _MISSING) > 0
        is_raw = any(fit["scaling"] is None and "typical" not in fit for fit in self._fits)
        return (
            is_raw and not had_missing and self._columns[place]["kind"] not in ("category", "text")
        )

    def _level_fault(self, place: int) -> str | None:
        """Tell of a column's unseen levels, if there are far more than new rows usually bring."""
        unseen, usual = self._unseen[place], self._usual_share(place, _OTHER)
        if self._profile:  # about as many rows bring a new level as had a level seen only once
            levels = np.array(self._profile.columns[place].shares[:_OTHER])
            usual += levels[levels < 1.5 / self._profile.rows].sum()
        elif unseen < self._rows:  # a few levels, unlike many, were most likely all seen
            usual = len(self._columns[place].get("levels", ())) / 1_000
        expected = usual * self._rows
        is_many = unseen > expected + 4 * np.sqrt(expected * (1 - min(usual, 1)))
        if is_many and unseen >= max(_NOTABLE_SHARE * self._rows, min(2 * expected, self._rows)):
            return "There are levels that training never saw in {}. They are scored as rare ones."
        return None

    def _usual_share(self, place: int, bin_number: int) -> float:
        if not self._profile:
            return _ASSUMED_SHARE
        return self._profile.columns[place].shares[bin_number]


def _listed(counts: dict[str, int], rows: int) -> str:
    """Name the columns that have the most faulty cells, each with their number."""
    names = sorted(counts, key=lambda name: -counts[name])
    shown = [f"{name!r} ({counts[name]:,} of {rows:,} rows)" for name in names[:_LISTED_COLUMNS]]
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return f"the column{'s' if len(names) > 1 else ''} {', '.join(shown)}{more}"
