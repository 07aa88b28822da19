"""Finding out whether a history is about the same entities as the rows, and has their labels."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
import pandas as pd
from scipy.stats import binom

from rarelab.history.columns import EventLog
from rarelab.runtime.cells import as_text
from rarelab.runtime.events import by_plain_spelling, cells_of
from rarelab.runtime.recipe import Recipe

_ENOUGH_FOR_A_SHARE = 1_000
_LEAST_ENTITIES, _LEAST_EMPTY_ROWS = 10, 20
_ALMOST_NONE = 0.1  # of the share that the history itself suggests
_UNLIKELY = 1e-3
_BATCHES_FOR_SPELLINGS = 10

_ReadBatches = Callable[[], Iterable[pd.DataFrame]]


def label_fault(log: EventLog, recipe: Recipe, first: int) -> str | None:
    """Say so if most labels are missing that were due when the rows begin, at `first`."""
    if recipe.label_delay is None:
        return None
    due = np.zeros(0)
    for events in log.events(recipe.entities[0]):
        is_due = (events["source"] > 0) & (events["time"] <= first - recipe.label_delay)
        if len(due := np.append(due, events["label"][is_due])) >= _ENOUGH_FOR_A_SHARE:
            break
    if not len(due) or (missing := np.isnan(due).mean()) <= 0.5:
        return None
    return (
        f"The history lacks {missing:.0%} of the labels in {recipe.label.name!r} that are old "
        "enough to be known, and the model relies on those. Add the labels of both classes."
    )


def entity_fault(
    log: EventLog, recipe: Recipe, first: int, rows: _ReadBatches, history: _ReadBatches
) -> str | None:
    """Say so if the history has almost none of the rows' entities, though entities do return."""
    for entity in recipe.entities:
        present, known, past, returning = _counts(log, entity, first + recipe.reach // 2, first)
        is_odd = (1 - log.filled_share(entity)) ** log.own_rows < _UNLIKELY**2
        if not present and is_odd and log.own_rows >= _LEAST_EMPTY_ROWS:
            return f"No row has a value of {entity!r}, so none has a past. Fill in that column."
        if not present or not past or known > _ALMOST_NONE * returning * present:
            continue
        fault = f"Only {known:,} of the rows' {present:,} values of {entity!r} are in the history"
        if spellings := _other_spelling(entity, rows, history):
            return (
                "{}: the rows have {!r} where the history has {!r}. Spell them as the training log "
                "does in both."
            ).format(fault, *spellings)
        is_many = present >= max(min(_LEAST_ENTITIES, past / 2), 3)
        if is_many and binom.cdf(known, present, returning) < _UNLIKELY:
            return f"{fault}. Give the --history of these same entities, spelt in the same way."
    return None


def _counts(log: EventLog, entity: str, until: int, first: int) -> tuple[int, int, int, float]:
    """Count, on a sample, the rows' entities, those of them in the history, and the history's.

    The last figure is the share of the history's later entities that it has earlier too.
    """
    present = known = past = later_count = returned = 0
    for events in log.events(entity):
        earlier = events[(events["source"] > 0) & (events["time"] < first)]
        keys = np.unique(events["key"][(events["source"] == 0) & (events["time"] <= until)])
        present, past = present + len(keys), past + len(np.unique(earlier["key"]))
        known += np.isin(keys, events["key"][events["source"] > 0]).sum()
        if len(earlier):
            is_later = earlier["time"] > np.quantile(earlier["time"], 0.5, method="lower")
            later = np.unique(earlier["key"][is_later])
            later_count += len(later)
            returned += np.isin(later, earlier["key"][~is_later]).sum()
        if present >= _ENOUGH_FOR_A_SHARE:
            break
    # A history of one period cannot tell, and is there because most entities return.
    return present, int(known), past, returned / later_count if later_count else 0.5


def _other_spelling(
    entity: str, rows: _ReadBatches, history: _ReadBatches
) -> tuple[str, str] | None:
    """Find an entity that the two write differently, if most of the rows' entities are such."""
    present, past = (_by_plain_spelling(entity, batches) for batches in (rows, history))
    pairs = [
        (present[key], past[key]) for key in present if past.get(key, present[key]) != present[key]
    ]
    return pairs[0] if 2 * len(pairs) >= len(present) > 0 else None


def _by_plain_spelling(entity: str, batches: _ReadBatches) -> dict[str, str]:
    cells = [
        cells_of(batch, entity).drop_duplicates()
        for batch in islice(batches(), _BATCHES_FOR_SPELLINGS)
    ]
    texts = as_text(pd.concat(cells)).dropna() if cells else pd.Series([], dtype="str")
    return by_plain_spelling(texts.tolist())
