"""Why a row scores as it does: how far its log-odds fall when a column takes typical values.

It works on the user's own columns, before any pair or date part is formed, and so is the same
for every classifier and for a blend.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .cells import as_text
from .columns import Column, column_positions, magnitudes, places
from .model import Model
from .scorers import logit

_MOST_COLUMNS = 60
_BATCH_CELLS = 2_000_000
_LEAST_EFFECT = 0.01


def strongest_reasons(
    probability: Callable[[np.ndarray], np.ndarray],
    model: Model,
    frame: pd.DataFrame,
    values: np.ndarray,
    count: int,
) -> dict[str, np.ndarray]:
    """Return `reason_1` and so on as "column = value", and then each one's size in log-odds.

    Where no further column raises the score, the reason is empty and its size is 0.
    """
    columns, profile = model.columns, model.profile
    tried = np.arange(len(columns))
    if profile:
        tried = np.argsort(-profile.importances, kind="stable")[:_MOST_COLUMNS]
    log_odds, where = logit(probability(values)), places(columns)
    effects = np.empty((len(values), len(tried)))
    for slot, index in enumerate(tried):
        typical = np.array(profile.columns[index].typical) if profile else _blank(columns[index])
        effects[:, slot] = log_odds - _log_odds_with(probability, values, where[index], typical)
    order = np.argsort(-effects, axis=1, kind="stable")[:, :count]
    reasons = np.full((len(values), count), "", dtype=object)
    sizes = np.zeros((len(values), count))
    positions = column_positions(frame.columns, [columns[index]["name"] for index in tried])
    for slot, index in enumerate(tried):
        rows, ranks = np.nonzero((order == slot) & (effects[:, [slot]] > _LEAST_EFFECT))
        cells = frame.iloc[rows, positions[slot]]
        if columns[index].get("is_history"):
            cells = pd.Series(magnitudes(cells, columns[index])).map(_rounded, na_action="ignore")
        cells = as_text(cells).fillna("(missing)")
        reasons[rows, ranks] = [f"{columns[index]['name']} = {cell}" for cell in cells]
        sizes[rows, ranks] = effects[rows, slot]
    texts = {f"reason_{rank + 1}": reasons[:, rank] for rank in range(count)}
    return texts | {f"reason_{rank + 1}_size": sizes[:, rank] for rank in range(count)}


def _rounded(number: float) -> str:
    """Write a computed number with three significant digits, or else as a whole number."""
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}"


def _blank(column: Column) -> np.ndarray:
    """Return the cell that takes a column away, for a model without typical values."""
    return np.array([[len(column["levels"]) if "levels" in column else np.nan]])


def _log_odds_with(
    probability: Callable[[np.ndarray], np.ndarray],
    values: np.ndarray,
    place: slice,
    typical: np.ndarray,
) -> np.ndarray:
    means = []
    for chunk in np.array_split(values, values.size * len(typical) // _BATCH_CELLS + 1):
        log_odds = logit(probability(rows_with(chunk, place, typical)))
        means.append(log_odds.reshape(len(typical), len(chunk)).mean(axis=0))
    return np.concatenate(means)


def rows_with(values: np.ndarray, place: slice, cells: np.ndarray) -> np.ndarray:
    """Repeat the rows for each of the `cells`, with one column set to that."""
    changed = np.tile(values, (len(cells), 1))
    changed[:, place] = np.repeat(cells, len(values), axis=0)
    return changed
