"""Computing the history columns of a request's rows from the earlier rows that come with them."""

import numpy as np
import pandas as pd

from . import events
from .cells import as_text, is_missing, loose_key
from .columns import ColumnError, column_positions
from .dates import check_zones
from .duplicates import may_overlap
from .events import HistoryError, cells_of, is_among_columns
from .model import Model
from .recipe import Recipe, without_history
from .spellings import NO_TIME, few_dates
from .windows import rolling_features

MARKER = "is_history"
_MARKS: dict[str | float, bool] = {
    1.0: True,
    "t": True,
    "yes": True,
    0.0: False,
    "f": False,
    "no": False,
}
_FEW_TIMES = 300
_MANY_ROWS = 50  # of which not all can well be the first of their entities
_COLD_START = "To go on without, set the parameter cold_start to true."


class Requests:
    """Turns a request into the rows that a model scores."""

    def __init__(self, model: Model) -> None:
        recipe = Recipe.of_model(model)
        self.recipe = recipe and recipe.for_file(None, model.marks)
        own = [column["name"] for column in model.columns] + (recipe.entities if recipe else [])
        self._has_marker = not is_among_columns(own, MARKER)  # or else it is one of the features

    def rows_to_score(self, request: pd.DataFrame, cold_start: bool = False) -> pd.DataFrame:
        """Leave out the rows that are marked as history, and give the others their features."""
        header, recipe = request.columns.tolist(), self.recipe
        is_marked = self._has_marker and MARKER in (str(name).strip().lower() for name in header)
        is_history = (
            _marks(cells_of(request, MARKER)) if is_marked else np.zeros(len(request), bool)
        )
        if is_history.any() and is_history.all():
            raise HistoryError(
                f"Every row has {MARKER} true. Set it to false in the rows to score."
            )
        if not recipe:
            return request[~is_history] if is_history.any() else request
        if not is_history.any() and _has_columns(header, recipe.names):
            return request
        if not (is_marked or cold_start):
            raise HistoryError(
                f"This model needs a history, and the request has none. {_what_to_send(recipe)}"
            )
        return _with_features(request, is_history, recipe, cold_start)


def _what_to_send(recipe: Recipe) -> str:
    entities = " or ".join(map(repr, recipe.entities))
    label = (
        "" if recipe.label_delay is None else f", and with {recipe.label.name!r} where it is known"
    )
    return (
        f"Send each row with {MARKER} false, together with the rows of its {entities} from "
        f"{recipe.reach_in_words()}, with {MARKER} true{label}. Or prepare the rows with "
        "rarelab.add_history(model_uri, rows, history), and send the result."
    )


def _has_columns(header: list[str], names: list[str]) -> bool:
    try:
        return set(names) <= set(header) or bool(column_positions(header, names))
    except ColumnError:
        return False


def _marks(cells: pd.Series) -> np.ndarray:
    """Read the marker's cells. An empty one is false."""
    if cells.dtype == bool:
        return cells.to_numpy()
    codes, distinct = pd.factorize(cells)
    keys = [*map(loose_key, distinct)]
    for cell, key in zip(distinct, keys, strict=True):
        if key not in _MARKS and not is_missing(as_text(pd.Series([cell])))[0]:
            raise HistoryError(
                f"Column {MARKER!r} has the cell {str(cell)[:100]!r}. Give true or false."
            )
    return np.array([*(_MARKS.get(key, False) for key in keys), False])[codes]


def _with_features(
    request: pd.DataFrame, is_history: np.ndarray, recipe: Recipe, cold_start: bool
) -> pd.DataFrame:
    """Do for one request what `predict --history` does for two tables."""
    if not len(request):
        return request.assign(**dict.fromkeys(recipe.names, np.nan))
    times = _times(cells_of(request, recipe.clock.column["name"]), recipe)
    rows, own_times = request[~is_history], times[~is_history]
    is_needed = (times >= own_times.min() - recipe.reach) & (times <= own_times.max())
    if not is_needed.all():
        request, times, is_history = request[is_needed], times[is_needed], is_history[is_needed]
    log = events.as_events(request, times, recipe, averaged := recipe.averaged)
    log["source"], log["row"] = is_history, np.cumsum(~is_history) - 1
    if may_overlap(own_times, times[is_history], recipe.clock):
        log["identity"] = events.identities(
            request, recipe, _shared_ids(request, is_history, recipe)
        )
    if not cold_start:
        _check_past(log, recipe)

    features, blocks = recipe.of_entity(None), []
    blocks += [
        events.own_feature(feature, rows, own_times, recipe)[:, None] for feature in features
    ]
    for entity in recipe.entities:
        of_entity = events.with_entity(log, cells := cells_of(request, entity), recipe.na_values)
        if not cold_start:
            _check_spelling(cells, of_entity, is_history)
        values = without_history(own := recipe.of_entity(entity), len(rows))
        if not of_entity["source"].all():
            places, computed = rolling_features(of_entity, own, averaged, recipe)
            values[places] = computed
        features, blocks = features + own, [*blocks, values]
    names = [feature.name for feature in features]
    added = pd.DataFrame(np.hstack(blocks, dtype=np.float32).astype(float), rows.index, names)
    if stale := set(names).intersection(rows.columns):
        rows = rows.drop(columns=stale)
    return pd.concat([rows, added], axis=1)


def _times(cells: pd.Series, recipe: Recipe) -> np.ndarray:
    clock = recipe.clock
    is_few = clock.has_dates and len(cells) <= _FEW_TIMES
    dates = few_dates(cells.tolist(), clock.column) if is_few else None
    times = clock.ticks_or_none(cells) if dates is None else dates.view(np.int64)
    if (is_unread := times == NO_TIME).any():
        place = is_unread.argmax()
        raise HistoryError(
            f"Column {cells.name!r} holds the times, but has {str(cells.iloc[place])[:100]!r} in "
            f"row {cells.index[place]}. Write each row's time as in training."
        )
    if clock.has_dates and dates is None:
        check_zones(cells, clock.column)
    return times


def _shared_ids(request: pd.DataFrame, is_history: np.ndarray, recipe: Recipe) -> list[str]:
    """List the id columns that both the history and the other rows have filled in."""
    given = [name for name in recipe.ids if is_among_columns(request.columns, name)]
    return [name for name in given if len(set(is_history[cells_of(request, name).notna()])) == 2]


def _check_past(log: np.ndarray, recipe: Recipe) -> None:
    """Refuse a batch without any past, and a past without its labels."""
    own_times, past = log["time"][log["source"] == 0], log[log["source"] > 0]
    if not len(past) and len(own_times) >= _MANY_ROWS and np.ptp(own_times) < recipe.reach:
        raise HistoryError(
            f"None of these {len(own_times):,} rows comes with a history. {_what_to_send(recipe)} "
            f"{_COLD_START}"
        )
    if recipe.label_delay is None:
        return
    due = past["label"][past["time"] <= own_times.min() - recipe.label_delay]
    if 2 * (missing := np.isnan(due).sum()) > len(due):
        raise HistoryError(
            f"The history lacks {missing:,} of the {len(due):,} labels in {recipe.label.name!r} "
            "that are old enough to be known, and the model relies on those. Send the labels of "
            f"both classes. {_COLD_START}"
        )


def _check_spelling(cells: pd.Series, log: np.ndarray, is_history: np.ndarray) -> None:
    """Refuse a history that has none of the rows' entities as they spell them, but has them."""
    own, past = (set(log["key"][log["source"] == source].tolist()) for source in (0, 1))
    if own & past or not own or not past:
        return
    given, earlier = (
        {events.plain_spelling(text): text for text in as_text(side.drop_duplicates()).dropna()}
        for side in (cells[~is_history], cells[is_history])
    )
    if 2 * len(shared := [key for key in given if key in earlier]) >= len(given):
        raise HistoryError(
            f"In {cells.name!r}, the rows have {given[shared[0]]!r} where the history has "
            f"{earlier[shared[0]]!r}. Spell them as the training log does in both. {_COLD_START}"
        )
