"""Warnings about a table that would make its scores look better than they are."""

import shlex
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.runtime.columns import Column, missing_cells, places
from rarelab.samplers.view import evenly_spaced


@dataclass(frozen=True)
class _Limits:
    """A giveaway has this ROC AUC, or marks this share of the positives by a value or a filling."""

    auc: float
    value_share: float
    filled_share: float


_OF_LABEL = _Limits(auc=0.98, value_share=0.1, filled_share=0.03)
# One kind of failure often lies at the end of one measurement, and every class is another chance.
_OF_A_CLASS = _Limits(auc=0.999, value_share=0.8, filled_share=0.5)
_ROWS_A_CLASS = 2_000


def leak_notices(
    train: Rows, columns: list[Column], trusted: list[str], classes: list[str]
) -> list[Notice]:
    """Name each column that nearly gives the label or any class away, unless it is `trusted`."""
    # A history column is known at prediction time, by construction.
    # An entity whose label recurs gives nothing away that its history would not tell.
    suspects = {
        column["name"]: (column, place)
        for column, place in zip(columns, places(columns), strict=True)
        if not (column.get("is_history") or column["name"] in trusted)
        and not (column.get("is_id") and column["kind"] == "category")
    }
    questions = [("the label away", train.y > 0, _OF_LABEL)]
    for code, name in enumerate(classes[1:], 1) if len(classes) > 2 else ():
        questions.append((f"the class {name!r} away", train.y == code, _OF_A_CLASS))
    notices = []
    for what, is_positive, limits in questions:
        rows = train.with_positives(is_positive)
        sample = np.hstack([evenly_spaced(rows.uniform_places(c), _ROWS_A_CLASS) for c in (0, 1)])
        for name, (column, place) in list(suspects.items()):
            if reason := _giveaway(rows, sample, column, place, limits):
                quoted = shlex.quote(name)
                message = (
                    f"Column {name!r} nearly gives {what}: {reason}. If it is not known at "
                    "prediction time, the model must not use it. Leave it out with --drop "
                    f"{quoted}. If it is rightly known, pass --trust {quoted}."
                )
                notices.append(Notice("leak", message, name))
                del suspects[name]
    return notices


def _giveaway(
    train: Rows, sample: np.ndarray, column: Column, place: slice, limits: _Limits
) -> str:
    """Say how a column gives the positives away, if it does."""
    values, positive = train.values, train.y[sample] == 1
    reason = _filled_for_one_class(values[:, place], train, column, limits.filled_share)
    for index in range(place.start, place.stop) if column["kind"] != "text" else []:
        cells = np.nan_to_num(values[sample, index], nan=-np.inf)
        codes, distinct = pd.factorize(cells)
        hits = np.bincount(codes, positive)
        is_common = hits >= max(10, limits.value_share * positive.sum())
        suspects = distinct[is_common & (hits >= 0.98 * np.bincount(codes))]
        if count := _rows_of_pure_value(values[:, index], train, suspects):
            reason = reason or f"one of its values marks {count:,} rows, nearly all positive"
        if column["kind"] == "category" or len(distinct) <= 10:
            cells = _rates_in_other_half(codes, positive)
        auc = _auc_of(cells, positive)
        if max(auc, 1 - auc) >= limits.auc and positive.sum() >= 10:
            reason = reason or f"on its own it has a ROC AUC of {max(auc, 1 - auc):.3f}"
    return reason


def _filled_for_one_class(block: np.ndarray, train: Rows, column: Column, share: float) -> str:
    """The marks of a column that is written once the outcome is known."""
    missing, cells, y = missing_cells(block, column), block[:, 0], train.y
    positives, rate = y.sum(), _rate(train, slice(None))
    usual = np.median(evenly_spaced(cells, 1_001))
    placeholder = "its usual value" if column["kind"] == "category" else f"{usual:g}"
    marks = {"is filled in": ~missing, "is empty": missing}
    marks[f"differs from {placeholder}"] = (cells != usual) & ~missing
    for what, marked in marks.items():
        count = marked.sum()
        is_many = count >= max(share * positives, 5) and rate**count < 1e-6
        if is_many and _rate(train, marked) >= 0.98:
            return f"it {what} only for positives ({count:,} rows)"
    if not missing[y == 1].all():
        return ""
    filled = (~missing[train.uniform_places(0)]).mean()
    if filled >= max(share, 0.2) and (1 - filled) ** positives < 1e-6:
        return f"it is filled in only for negatives ({(~missing).sum():,} rows)"
    return ""


def _rate(train: Rows, marked: np.ndarray | slice) -> float:
    """Return the share of positives among the table's rows that are like the `marked` ones."""
    sampling_weights = train.inclusion.sampling_weights[marked] if train.inclusion else None
    return float(np.average(train.y[marked], weights=sampling_weights))


def _auc_of(scores: np.ndarray, positive: np.ndarray) -> float:
    others, hits = np.sort(scores[~positive]), scores[positive]
    below = np.searchsorted(others, hits, "left") + np.searchsorted(others, hits, "right")
    return below.mean() / 2 / len(others)


def _rates_in_other_half(codes: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Each row's level's rate of positives, learnt without that row."""
    rates, even = np.empty(len(codes)), np.arange(len(codes)) % 2 == 0
    for half in (even, ~even):
        hits = np.bincount(codes[~half], positive[~half], codes.max() + 1)
        seen = np.bincount(codes[~half], minlength=codes.max() + 1)
        rates[half] = ((hits + positive.mean()) / (seen + 1))[codes[half]]
    return rates


def _rows_of_pure_value(cells: np.ndarray, train: Rows, suspects: np.ndarray) -> int:
    """Count the rows of the first suspect value that is nearly always positive."""
    for value in suspects:
        marked = np.nan_to_num(cells, nan=-np.inf) == value
        if _rate(train, marked) >= 0.98:
            return int(marked.sum())
    return 0
