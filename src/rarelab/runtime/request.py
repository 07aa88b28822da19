"""Dividing a request into the rows to score and their history, and encoding the former."""

import numpy as np
import pandas as pd

from .cells import as_text, is_missing, loose_key
from .columns import LARGEST, Encoder, is_read_as_it_is
from .events import HistoryError, cells_of, is_among_columns
from .live import MARKER, LiveHistory
from .recipe import Recipe

_MARKS: dict[str | float, bool] = {
    1.0: True,
    "t": True,
    "yes": True,
    0.0: False,
    "f": False,
    "no": False,
}


class Requests:
    """`recipe` is that of a model with history features, and `encode` that model's encoder."""

    def __init__(self, encode: Encoder, recipe: Recipe | None) -> None:
        self._encode, self.recipe = encode, recipe
        own = encode.names + (recipe.entities if recipe else [])
        self._has_marker = not is_among_columns(own, MARKER)  # or else it is one of the features
        self._history = recipe and LiveHistory(recipe)
        if not self._history:
            return
        # A computed number that needs no reading goes straight to its place.
        computed = {name: n for n, name in enumerate(self._history.names)}
        direct = [
            c["name"] for c in encode.columns if c["name"] in computed and is_read_as_it_is(c)
        ]
        starts = {
            name: place.start for name, place in zip(encode.names, encode.places, strict=True)
        }
        self._direct = (
            np.array([[computed[name], starts[name]] for name in direct], int).reshape(-1, 2).T
        )
        self._encode_others = Encoder([c for c in encode.columns if c["name"] not in direct])
        self._other_places = np.delete(np.arange(encode.places[-1].stop), self._direct[1])
        self._needs_columns = bool(computed.keys() & set(self._encode_others.names))

    def read(
        self, request: pd.DataFrame, cold_start: bool, with_columns: bool
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Return the rows to score and their encoded values.

        History features that are computed here are among the rows' columns only `with_columns`.
        """
        header, history = request.columns.tolist(), self._history
        is_marked = self._has_marker and MARKER in [str(name).strip().lower() for name in header]
        is_history = (
            _marks(cells_of(request, MARKER)) if is_marked else np.zeros(len(request), bool)
        )
        rows = _without(request, is_history)
        if not history or (len(rows) == len(request) and _has_columns(header, history.names)):
            return rows, self._encode(rows)
        if not (is_marked or cold_start):
            raise HistoryError(
                f"This model needs a history, and the request has none. {history.what_to_send}"
            )
        features = history.features(request, is_history, rows, cold_start)
        if with_columns or self._needs_columns:
            added = pd.DataFrame(features.astype(float), rows.index, history.names)
            rows = pd.concat([rows.drop(columns=history.names, errors="ignore"), added], axis=1)
        values = np.empty((len(rows), self._encode.places[-1].stop), np.float32)
        values[:, self._other_places] = self._encode_others(rows)
        values[:, self._direct[1]] = features[:, self._direct[0]].clip(-LARGEST, LARGEST)
        return rows, values


def _without(request: pd.DataFrame, is_history: np.ndarray) -> pd.DataFrame:
    places = (~is_history).nonzero()[0]
    if len(places) == len(request):
        return request
    if not len(places):
        raise HistoryError(f"Every row has {MARKER} true. Set it to false in the rows to score.")
    is_run = places[-1] - places[0] < len(places)  # a slice is much quicker
    return request.iloc[places[0] : places[-1] + 1] if is_run else request.take(places)


def _has_columns(header: list[str], names: list[str]) -> bool:
    return set(names) <= set(header) or is_among_columns(header, *names)


def _marks(cells: pd.Series) -> np.ndarray:
    """Read the marker's cells. An empty one is false."""
    if cells.dtype == bool:
        return cells.values
    codes, distinct = pd.factorize(cells)
    keys = [*map(loose_key, distinct)]
    for cell, key in zip(distinct, keys, strict=True):
        if key not in _MARKS and not is_missing(as_text(pd.Series([cell])))[0]:
            raise HistoryError(
                f"Column {MARKER!r} has the cell {str(cell)[:100]!r}. Give true or false."
            )
    return np.array([*(_MARKS.get(key, False) for key in keys), False])[codes]
