"""The summaries that a model keeps of its training rows, and how far new rows are from them."""

import numpy as np
import pandas as pd

from rarelab.data.checks import row_hashes
from rarelab.data.rows import Rows
from rarelab.runtime.columns import State, missing_cells, places
from rarelab.samplers.view import evenly_spaced

_SAMPLE_ROWS = 20_000
_DECILES = np.linspace(0.1, 0.9, 9)
# Rare positives live in the tail, so that is where the scores' bins are narrow.
_SCORE_QUANTILES = [0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99]
_TYPICAL = np.array([0.125, 0.375, 0.625, 0.875])
_COMMON_WORDS = 30


def summarise(columns: list[State], rows: Rows) -> State:
    """For each column its bins and a few typical values; and hashes, to know the rows again."""
    sample = rows.take(evenly_spaced(np.arange(len(rows)), _SAMPLE_ROWS))
    described = []
    for column, place in zip(columns, places(columns), strict=True):
        block = sample.values[:, place]
        ordered = block[np.argsort(block[:, 0], kind="stable")]
        filled = ordered[~missing_cells(ordered, column), 0]
        edges = np.unique(filled[(_DECILES * len(filled)).astype(int)]) if len(filled) else filled
        typical = ordered[(_TYPICAL * len(ordered)).astype(int)] * (column["kind"] != "text")
        described.append(
            {
                "edges": edges.tolist(),
                "shares": _shares(block, column, edges, sample.weights).tolist(),
                "typical": typical[:1].tolist()
                if np.ptp(typical, axis=0).max() == 0
                else typical.tolist(),
            }
        )
    hashes, counts = np.unique(
        row_hashes(evenly_spaced(rows.values, 20 * _SAMPLE_ROWS)), return_counts=True
    )
    return {
        "columns": described,
        "rows": len(rows),
        # The least hashes are a random sample of the rows, and a new row knows if it belongs.
        "hashes": hashes[:_SAMPLE_ROWS],
        "hashed_share": float(counts.sum() / len(rows)),
        "duplicate_share": float(counts[counts > 1].sum() / counts.sum()),
    }


def summarise_scores(probability: np.ndarray, weights: np.ndarray | None) -> State:
    edges = np.unique(np.quantile(probability, _SCORE_QUANTILES))
    return {"edges": edges.tolist(), "shares": _binned(probability, edges, weights).tolist()}


def _binned(numbers: np.ndarray, edges: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The last bin is for missing."""
    bins = np.where(np.isnan(numbers), len(edges) + 1, np.searchsorted(edges, numbers))
    counts = np.bincount(bins, weights, len(edges) + 2)
    return counts / counts.sum()


def _shares(
    block: np.ndarray, column: State, edges: np.ndarray, weights: np.ndarray | None
) -> np.ndarray:
    if column["kind"] == "category":
        return _binned(
            np.where(missing_cells(block, column), np.nan, block[:, 0]),
            np.arange(len(column["levels"])),
            weights,
        )
    if column["kind"] == "text":  # by its commonest known word
        commonest = np.where(block > 0, block, np.inf).min(axis=1)
        cells = np.where(np.isinf(commonest), np.nan, commonest)
        return _binned(cells, np.arange(1, _COMMON_WORDS), weights)
    return _binned(block[:, 0], edges, weights)


def _distance(before: list[float], after: np.ndarray) -> float:
    """The share of rows that would have to change their bin."""
    return float(np.abs(before - after).sum() / 2)


def column_shifts(state: State, rows: Rows) -> pd.DataFrame:
    """Ranked by shift times importance. `by_chance` is the shift that so few rows show anyway."""
    found, columns = [], state["columns"]
    for column, place, about in zip(
        columns, places(columns), state["profile"]["columns"], strict=True
    ):
        now = _shares(rows.values[:, place], column, np.array(about["edges"]), rows.weights)
        before = np.array(about["shares"])
        noise = np.sqrt(before * (1 - before) * (1 / len(rows) + 1 / state["profile"]["rows"]))
        found.append(
            {
                "column": column["name"],
                "kind": column["kind"],
                "shift": _distance(about["shares"], now),
                "by_chance": float(0.4 * noise.sum()),
                "importance": about["importance"],
                "missing_then": before[-1],
                "missing_now": now[-1],
            }
        )
    table = pd.DataFrame(found)
    table["shifted"] = table["shift"] > 0.05 + 2 * table["by_chance"]
    weight = table["shift"] * table["importance"] + table["shifted"]
    return table.loc[weight.sort_values(ascending=False, kind="stable").index]


def score_shift(state: State, probability: np.ndarray, weights: np.ndarray | None) -> float:
    before = state["profile"]["scores"]
    return _distance(before["shares"], _binned(probability, np.array(before["edges"]), weights))


def seen_share(state: State, values: np.ndarray) -> float:
    """The share of these rows that the model learnt from, beyond what duplicates explain."""
    profile, hashes = state["profile"], row_hashes(values)
    is_whole = len(profile["hashes"]) < _SAMPLE_ROWS
    asked = hashes if is_whole else hashes[hashes <= profile["hashes"][-1]]
    known = np.isin(asked, profile["hashes"]).sum()
    usual = profile["duplicate_share"]
    if known <= usual * len(asked) + 3 * np.sqrt(usual * len(asked)):
        return 0.0
    return float(min((known / len(asked) - usual) / (1 - usual) / profile["hashed_share"], 1))
