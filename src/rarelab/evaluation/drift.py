"""The summaries that a model keeps of its training rows, and how far new rows are from them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.evaluation import seen_rows
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.runtime.card import ColumnProfile, Histogram, Profile
from rarelab.runtime.columns import Column, missing_cells, places
from rarelab.runtime.model import Model
from rarelab.samplers.view import evenly_spaced

_SAMPLE_ROWS = 20_000
_DECILES = np.linspace(0.1, 0.9, 9)
# Rare positives live in the tail, so that is where the scores' bins are narrow.
_SCORE_QUANTILES = [0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99]
_TYPICAL = np.array([0.125, 0.375, 0.625, 0.875])
_COMMON_WORDS = 30
# With enough rows any shift is detectable, but a smaller one than this seldom matters.
_LEAST_SHIFT = 0.1


def profile_of(columns: list[Column], rows: Rows) -> Profile:
    """Summarise the training rows: each column's bins and typical values, and the rows' hashes."""
    table_rows, rows = rows.table_rows, rows.uniform()
    sample = rows.take(evenly_spaced(np.arange(len(rows)), _SAMPLE_ROWS))
    described = []
    for column, place in zip(columns, places(columns), strict=True):
        block = sample.values[:, place]
        ordered = block[np.argsort(block[:, 0], kind="stable")]
        filled = ordered[~missing_cells(ordered, column), 0]
        edges = np.unique(filled[(_DECILES * len(filled)).astype(int)]) if len(filled) else filled
        typical = ordered[(_TYPICAL * len(ordered)).astype(int)] * (column["kind"] != "text")
        bins, count = _bins(block, column, edges)
        shares = _shares(bins, count, sample.weights).tolist()
        typical = typical[:1] if np.ptp(typical, axis=0).max() == 0 else typical
        described.append(
            ColumnProfile(
                edges.tolist(),
                shares,
                typical.tolist(),
                effective_rows=effective_rows(bins, sample),
            )
        )
    hashes = seen_rows.hashes_of(columns, rows, table_rows)
    return Profile(len(rows), described, hashes, scores=Histogram([], []))


def score_histogram(probability: np.ndarray, rows: Rows) -> Histogram:
    usual = probability[rows.inclusion.is_uniform()] if rows.inclusion else probability
    edges = np.unique(np.quantile(usual, _SCORE_QUANTILES))
    return Histogram(edges.tolist(), _shares(*_binned(probability, edges), rows.weights).tolist())


def with_importances(model: Model, importances: dict[str, float]) -> Model:
    """Put the columns' importances into a model's profile."""
    assert model.profile
    columns = [
        replace(about, importance=importances.get(column["name"], 0.0))
        for column, about in zip(model.columns, model.profile.columns, strict=True)
    ]
    return replace(model, profile=replace(model.profile, columns=columns))


def _binned(numbers: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, int]:
    """Return each number's bin, and the count of bins. The last bin is for missing numbers."""
    bins = np.where(np.isnan(numbers), len(edges) + 1, np.searchsorted(edges, numbers))
    return bins, len(edges) + 2


def _bins(block: np.ndarray, column: Column, edges: np.ndarray) -> tuple[np.ndarray, int]:
    """Bin a number by its decile, a category by its level, and a text by its commonest word."""
    if column["kind"] == "category":
        codes = np.where(missing_cells(block, column), np.nan, block[:, 0])
        return _binned(codes, np.arange(len(column["levels"])))
    if column["kind"] == "text":
        commonest = np.where(block > 0, block, np.inf).min(axis=1)
        cells = np.where(np.isinf(commonest), np.nan, commonest)
        return _binned(cells, np.arange(1, _COMMON_WORDS))
    return _binned(block[:, 0], edges)


def _shares(bins: np.ndarray, count: int, weights: np.ndarray | None) -> np.ndarray:
    totals = np.bincount(bins, weights, count)
    return totals / totals.sum()


def _distance(before: np.ndarray, now: np.ndarray) -> float:
    """Return the total variation distance: the share of rows that would have to change bin."""
    return float(np.abs(before - now).sum() / 2)


def _distance_of_dates(before: np.ndarray, now: np.ndarray) -> float:
    """Count only earlier dates and missing ones, because new rows are expected to be later."""
    return float(max(np.cumsum(now - before)[:-1].max(), abs(now[-1] - before[-1])))


def column_shifts(columns: list[Column], profile: Profile, rows: Rows, risk: float) -> pd.DataFrame:
    """Measure each column's shift since training, and list those that matter most first.

    Rows like the training rows exceed `by_chance` in any column with a chance of `risk` at most.
    History columns are left out: their windows were still filling up early in the training log.
    So are a log's ids, which come and go.
    """
    shifts = []
    for column, place, about in zip(columns, places(columns), profile.columns, strict=True):
        if column.get("is_history") or column.get("is_id"):
            continue
        bins, count = _bins(rows.values[:, place], column, np.array(about.edges))
        before, now = np.array(about.shares), _shares(bins, count, rows.weights)
        rows_now = effective_rows(bins, rows)
        rows_before = about.effective_rows or min(profile.rows * rows_now / len(rows), _SAMPLE_ROWS)
        distance = _distance_of_dates if column["kind"] == "date" else _distance
        by_chance = _by_chance(before, now, rows_before, rows_now, risk / len(columns))
        if column["kind"] == "category":
            by_chance += _share_of_new_levels(before, rows_before)
        shifts.append(
            {
                "column": column["name"],
                "kind": column["kind"],
                "shift": distance(before, now),
                "direction": _direction(column, before, now),
                "by_chance": min(by_chance, 1),
                "importance": about.importance,
                "missing_then": before[-1],
                "missing_now": now[-1],
            }
        )
    names = ["shift", "by_chance", "importance", "missing_then", "missing_now"]
    table = pd.DataFrame(shifts, columns=["column", "kind", "direction", *names]).astype(
        dict.fromkeys(names, float)
    )
    table["shifted"] = table["shift"] > table["by_chance"].clip(lower=_LEAST_SHIFT)
    weight = table["shift"] * table["importance"] + table["shifted"]
    return table.loc[weight.sort_values(ascending=False, kind="stable").index]


def _direction(column: Column, before: np.ndarray, now: np.ndarray) -> str:
    """Say which way a column has moved most, from the shares of its bins."""
    change = now - before
    if abs(change[-1]) >= np.abs(change).sum() / 4:  # at least half of the rows that moved
        return "more often empty" if change[-1] > 0 else "less often empty"
    if column["kind"] == "text":
        return "other words"
    if column["kind"] == "category":
        gained = int(change[:-1].argmax())
        levels = column["levels"]
        return f"more often {levels[gained]!r}" if gained < len(levels) else "more new levels"
    # Below each edge, a fall in the share means higher values.
    falls = -np.diff([np.cumsum(s[:-1]) / (s[:-1].sum() or 1) for s in (before, now)], axis=0)[0]
    up, down = falls.clip(0).sum(), -falls.clip(max=0).sum()
    if column["kind"] == "date":
        return "earlier" if _distance_of_dates(before, now) > _LEAST_SHIFT or down > up else "later"
    if min(up, down) > max(up, down) / 2:
        return "more spread out" if falls.argmin() < falls.argmax() else "less spread out"
    return "higher" if up > down else "lower"


def _by_chance(
    before: np.ndarray, now: np.ndarray, rows_before: float, rows_now: float, risk: float
) -> float:
    """Bound the distance between two samples of one population, by McDiarmid's inequality."""
    pooled = np.average([before, now], axis=0, weights=[rows_before, rows_now])
    scale = 1 / rows_before + 1 / rows_now
    mean = np.sqrt(scale * pooled * (1 - pooled).clip(0)).sum() / np.sqrt(2 * np.pi)
    return float(mean + np.sqrt(scale * np.log(1 / risk) / 2))


def _share_of_new_levels(before: np.ndarray, rows_before: float) -> float:
    """Estimate the share of new rows with an unseen level: that of the levels seen once."""
    levels = before[:-2]  # the last two bins are for other levels and for missing cells
    return float(levels[levels < 1.5 / rows_before].sum())


def score_shift(before: Histogram, probability: np.ndarray, weights: np.ndarray | None) -> float:
    now = _shares(*_binned(probability, np.array(before.edges)), weights)
    return _distance(np.array(before.shares), now)
