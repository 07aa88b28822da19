"""Computing the history features of a request's rows from the earlier rows that come with them."""

import re

import numpy as np
import pandas as pd

from . import events
from .cells import MISSING_WORDS
from .dates import check_zones, plain_dates
from .duplicates import counted_once, may_overlap
from .events import NO_ENTITY, HistoryError, cells_of, is_among_columns
from .ids import LEAST_SHORTENED, require_exact_ids
from .recipe import Recipe, without_history
from .spellings import NO_TIME, few_dates
from .windows import Windows

MARKER = "is_history"
_FEW_ROWS = 1_000
_MANY_ROWS = 50  # of which not all can well be the first of their entities
_COLD_START = "To go on without, set the parameter cold_start to true."
# In lines of text: padding, other letters than ASCII's, or a number that may have other spellings.
_NOT_PLAIN = re.compile(r"[^ -~\n]| \n|\n |\.0+\n|[Ee]\+")


class LiveHistory:
    """Does for one request what `predict --history` does for two tables."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._averaged, self._reach = recipe, recipe.averaged, recipe.reach
        self._own = recipe.of_entity(None)
        self._windows = {name: Windows(recipe, name, self._averaged) for name in recipe.entities}
        features = self._own + [f for windows in self._windows.values() for f in windows.features]
        self.names, self._empty = [f.name for f in features], without_history(features, 1)

    @property
    def what_to_send(self) -> str:
        recipe = self._recipe
        entities = " or ".join(map(repr, recipe.entities))
        label = (
            ""
            if recipe.label_delay is None
            else f", and with {recipe.label.name!r} where it is known"
        )
        return (
            f"Send each row with {MARKER} false, together with the rows of its {entities} from "
            f"{recipe.reach_in_words()}, with {MARKER} true{label}. Or prepare the rows with "
            "rarelab.add_history(model_uri, rows, history), and send the result."
        )

    def features(
        self, request: pd.DataFrame, is_history: np.ndarray, rows: pd.DataFrame, cold_start: bool
    ) -> np.ndarray:
        """Return the features that `names` lists, for the `rows` that are not history."""
        recipe, values = self._recipe, self._empty.repeat(len(rows), axis=0)
        if not len(rows):
            return values
        times = self._times(cells_of(request, recipe.clock.column["name"]))
        own_times, own_places = times[~is_history], (~is_history).nonzero()[0]
        log = events.as_events(request, times, recipe, self._averaged)
        log["source"], log["row"] = is_history, np.arange(len(request))
        log = log.compress((times >= own_times.min() - self._reach) & (times <= own_times.max()))
        if may_overlap(own_times, log["time"][log["source"] > 0], recipe.clock):
            ids = _shared_ids(request, is_history, recipe)
            log["identity"] = events.identities(request, recipe, ids)[log["row"]]
            log = counted_once(log, recipe.clock)
        if not cold_start:
            self._check_past(log, own_times)

        for place, feature in enumerate(self._own):
            values[:, place] = events.own_feature(feature, rows, own_times, recipe)
        start = len(self._own)
        for entity, windows in self._windows.items():
            keys = _keys(cells := cells_of(request, entity), recipe.na_values)
            log["key"], stop = keys[log["row"]], start + len(windows.features)
            of_rows = log.compress(_are_among(log["key"], keys[own_places]))
            if len(of_rows) > 1:
                places, computed = windows(of_rows)
                values[own_places.searchsorted(places), start:stop] = computed
            if not cold_start and not of_rows["source"].any():
                _check_spelling(cells, keys, is_history)
            start = stop
        return values

    def _times(self, cells: pd.Series) -> np.ndarray:
        clock, dates = self._recipe.clock, None
        if clock.has_dates:
            dates = plain_dates(cells, clock.column)
            if dates is None and len(cells) <= _FEW_ROWS:
                dates = few_dates(cells.tolist(), clock.column)
        times = clock.ticks_or_none(cells) if dates is None else dates.view(np.int64)
        if (is_unread := times == NO_TIME).any():
            place = is_unread.argmax()
            raise HistoryError(
                f"Column {cells.name!r} holds the times, but has {str(cells.iloc[place])[:100]!r} "
                f"in row {cells.index[place]}. Write each row's time as in training."
            )
        if clock.has_dates and dates is None:
            check_zones(cells, clock.column)
        return times

    def _check_past(self, log: np.ndarray, own_times: np.ndarray) -> None:
        """Refuse a batch without any past, and a past without its labels."""
        recipe, is_past = self._recipe, log["source"] > 0
        if len(own_times) >= _MANY_ROWS and not is_past.any() and np.ptp(own_times) < self._reach:
            raise HistoryError(
                f"None of these {len(own_times):,} rows comes with a history. {self.what_to_send} "
                f"{_COLD_START}"
            )
        if recipe.label_delay is None:
            return
        due = log["label"][is_past & (log["time"] <= own_times.min() - recipe.label_delay)]
        if 2 * (missing := np.count_nonzero(np.isnan(due))) > len(due):
            raise HistoryError(
                f"The history lacks {missing:,} of the {len(due):,} labels in "
                f"{recipe.label.name!r} that are old enough to be known, and the model relies on "
                f"those. Send the labels of both classes. {_COLD_START}"
            )


def _keys(cells: pd.Series, na_values: list[str]) -> np.ndarray:
    """Number a request's entities as `entity_keys` tells them apart, but sooner if it can."""
    if not na_values and cells.dtype == np.int64 and abs(cells.values).max() < LEAST_SHORTENED:
        return cells.values
    if not na_values and cells.dtype == "str" and len(cells) <= _FEW_ROWS:
        texts = cells.array.to_numpy(object, na_value="").tolist()
        if not _NOT_PLAIN.search("\n".join(["", *texts, ""])):
            numbers = {
                t: NO_ENTITY if t.lower() in MISSING_WORDS else n for n, t in enumerate(set(texts))
            }
            return np.array([*map(numbers.get, texts)])
    require_exact_ids(cells)
    return events.entity_keys(cells, na_values)


def _are_among(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return (keys == wanted[0] if len(wanted) == 1 else np.isin(keys, wanted)) & (keys != NO_ENTITY)


def _shared_ids(request: pd.DataFrame, is_history: np.ndarray, recipe: Recipe) -> list[str]:
    """List the id columns that both the history and the other rows have filled in."""
    given = [name for name in recipe.ids if is_among_columns(request.columns, name)]
    return [name for name in given if len(set(is_history[cells_of(request, name).notna()])) == 2]


def _check_spelling(cells: pd.Series, keys: np.ndarray, is_history: np.ndarray) -> None:
    """Refuse a history that has the rows' entities only in another spelling."""
    if cells.dtype.kind in "iuf" or _are_among(keys[is_history], keys[~is_history]).any():
        return
    texts, is_filled = cells.array.to_numpy(object), keys != NO_ENTITY
    given, earlier = (
        events.by_plain_spelling([*map(str, set(texts[is_side & is_filled]))])
        for is_side in (~is_history, is_history)
    )
    if 2 * len(shared := sorted(given.keys() & earlier.keys())) >= len(given) > 0:
        raise HistoryError(
            f"In {cells.name!r}, the rows have {given[shared[0]]!r} where the history has "
            f"{earlier[shared[0]]!r}. Spell them as the training log does in both. {_COLD_START}"
        )
