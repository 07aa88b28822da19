"""The figures of a model of several classes, as tables and for the summary."""

from typing import Any

import numpy as np

from rarelab.report.tables import Grid, cell, grid_of
from rarelab.runtime.card import Card
from rarelab.runtime.model import Model
from rarelab.wording import ANY_SCORE, with_interval

_SCORES = {"precision": "precision", "recall": "recall", "f1": "F1"}
_SHOWN_LETTERS = 16


def scores(model: Model, with_expected: bool = True) -> Grid:
    """Show each class's test scores and what its threshold should give, and then their means."""
    rows = [
        _row(str(label), card, "", f"{card.test_positives:,}")
        for label, card in zip(model.labels, model.card.classes, strict=True)
    ]
    rows.append(_row("mean of rare", model.card, "", ""))
    rows.append(_row("macro mean", model.card, "macro_", ""))
    grid = grid_of(rows)
    kept = [n for n, title in enumerate(grid[0]) if with_expected or "expected" not in title]
    return [[row[place] for place in kept] for row in grid]


def _row(name: str, card: Card, prefix: str, rows: str) -> dict[str, str]:
    row = {"class": name, "test rows": rows}
    row["PR-AUC"] = brief_pr_auc(card.test, card.test_intervals, f"{prefix}pr_auc")
    row |= {title: cell(score, card.test.get(prefix + score)) for score, title in _SCORES.items()}
    expected = {} if prefix else card.expected
    return row | {f"expected {n}": cell(n, expected.get(n)) for n in ("precision", "recall")}


def brief_pr_auc(scores: dict[str, float], intervals: dict[str, Any], name: str = "pr_auc") -> str:
    """Write a PR-AUC with its interval. A class that the rows lack has none."""
    if name not in scores:
        return ""
    if tuple(intervals[name]) == ANY_SCORE:
        return f"{scores[name]:.3f} (too few rows)"
    return with_interval(scores[name], intervals[name])


def confusion(labels: list[Any], counts: list[list[float]]) -> list[tuple[str, list[dict]]]:
    """Give each true class its cells: a count, and its share of that class's rows."""
    table = np.array(counts)
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1e-300)
    return [
        (str(label), [{"count": _count(n), "share": s} for n, s in zip(row, of_row, strict=True)])
        for label, row, of_row in zip(labels, table, shares, strict=False)
    ]


def confusion_grid(model: Model) -> Grid:
    """Show the test's confusion matrix. Its rows and columns go by the classes' numbers."""
    rows = confusion(model.labels, model.card.confusion)
    return [
        ["", *(str(number) for number in range(1, len(rows) + 1))],
        *(
            [f"{number:>2}", *(entry["count"] or "." for entry in cells)]
            for number, (_, cells) in enumerate(rows, 1)
        ),
    ]


def shortened(name: str) -> str:
    name = " ".join(name.split())
    half = _SHOWN_LETTERS // 2
    return name if len(name) <= _SHOWN_LETTERS else f"{name[:half]}…{name[1 - half :]}"


def _count(rows: float) -> str:
    return f"{rows:.0f}" if rows >= 0.5 else ""


def summary(model: Model) -> dict[str, Any]:
    """Return what `summary.json` has of each class. A binary model has nothing."""
    classes = {
        str(label): {
            "test_rows": card.test_positives,
            "test": card.test,
            "test_intervals": card.test_intervals,
            "expected": card.expected,
        }
        for label, card in zip(model.labels, model.card.classes, strict=False)
    }
    return {"classes": classes, "confusion": model.card.confusion} if classes else {}
