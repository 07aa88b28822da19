"""What `evaluate` found, as grids of text for the screen and the page alike."""

from typing import Any

import pandas as pd

from rarelab.evaluation.monitoring import Evaluation, Scored, unlabelled_scores
from rarelab.evaluation.verdict import Difference
from rarelab.measures.curve import TITLES
from rarelab.report.tables import Grid, cell, with_interval

Section = tuple[str, Grid, str]  # a heading, a grid and a note
_SHOWN_SHIFTS = 10
_NAMES = TITLES | {"precision": "precision", "recall": "recall"}


def about(found: Evaluation) -> str:
    labels = (
        f"{found.rows.y.sum():,} are positive"
        if found.is_labelled
        else "it has no labels to score by"
    )
    return f"{found.table} has {len(found.rows):,} rows; {labels}."


def sections(found: Evaluation) -> list[Section]:
    shown = [_scores(found)]
    if found.differences:
        rows = [[label, str(gap), _outcome(gap)] for label, gap in found.differences.items()]
        heading = f"{TITLES[found.metric]} minus that of {found.models[0].label}"
        note = f"Paired {100 * found.level:.3g}% intervals, on the same rows."
        shown.append(("Differences", [["model", heading, "so it is"], *rows], note))
    if found.segments is not None:
        shown.append(_segments(found, found.segments))
    return shown + [
        _shifts(model, model.shifts) for model in found.models if model.shifts is not None
    ]


def _outcome(gap: Difference) -> str:
    return {"helps": "better", "hurts": "worse"}.get(gap.verdict, "not detectably different")


def _percent(share: Any) -> str:
    return "" if share is None or pd.isna(share) else f"{share:.2%}"


def _scores(found: Evaluation) -> Section:
    grid = [["model", "score", "on these rows", "when registered"]]
    for model in found.models:
        own = unlabelled_scores(model.probability, model.flagged, found.rows.weights)
        promised = (model.card.get("test") or {}) | model.card
        intervals = model.card.get("test_intervals") or {}
        for name, title in _NAMES.items() if model.tested else []:
            assert model.tested
            card = cell(name, promised.get(name))
            card += (
                " ({:.2f} to {:.2f})".format(*intervals[name])
                if name in TITLES and intervals
                else ""
            )
            grid.append([model.label, title, with_interval(model.tested, name), card])
        if not model.tested:
            estimate, card = (
                cell("", own["estimated_precision"]),
                cell("", promised.get("precision")),
            )
            grid.append([model.label, "precision (an estimate)", estimate, card])
        grid.append(
            [
                model.label,
                "alert rate",
                _percent(own["alert_rate"]),
                _percent(promised.get("alert_rate")),
            ]
        )
        grid.append([model.label, "mean probability", _percent(own["mean_probability"]), ""])
    if not found.is_labelled:
        note = (
            "The estimate is the mean probability of the flagged rows. It holds only while the "
            "model stays calibrated."
        )
        return "Without labels", grid, note
    totals = found.rows.class_totals()
    return (
        "Scores",
        grid,
        f"With 95% intervals. The true rate of positives is {totals[1] / totals.sum():.2%}.",
    )


def _segments(found: Evaluation, table: pd.DataFrame) -> Section:
    metric, grid = found.metric, list[dict[str, str]]()
    for row in table.to_dict("records"):
        line = {str(found.by): row["segment"], "model ": row["model"], "rows ": f"{row['rows']:,}"}
        line["alert rate"] = _percent(row["alert_rate"])
        if not found.is_labelled:
            grid.append(line | {"precision (an estimate)": cell("", row["estimated_precision"])})
            continue
        line |= {
            "true rate": _percent(row["rate"]),
            "mean probability": _percent(row["mean_probability"]),
        }
        has_score, has_gap = (pd.notna(row.get(name)) for name in (metric, "difference"))
        line[TITLES[metric]] = (
            "{:.3f} ({:.2f} to {:.2f})".format(row[metric], row["low"], row["high"])
            if has_score
            else ""
        )
        line |= {name: cell(name, row.get(name)) for name in ("precision", "recall")}
        if found.differences:
            ends = (row.get(f"difference{end}", 0) for end in ("", "_low", "_high"))
            line["minus the first"] = str(Difference(*ends, folds=0)) if has_gap else ""  # type: ignore[call-arg,misc]
        grid.append(line)
    note = (
        "With 95% intervals. A segment with only one class has no scores."
        if found.is_labelled
        else ""
    )
    return (
        f"By {found.by}",
        [[name.strip() for name in grid[0]], *([*line.values()] for line in grid)],
        note,
    )


def _shifts(model: Scored, shifts: pd.DataFrame) -> Section:
    grid = [["column", "shift", "importance", "missing then", "missing now", ""]]
    for row in shifts.head(_SHOWN_SHIFTS).to_dict("records"):
        shares = [
            f"{row[name]:.0%}" for name in ("shift", "importance", "missing_then", "missing_now")
        ]
        grid.append([row["column"], *shares, "shifted" if row["shifted"] else ""])
    note = (
        f"The scores have shifted by {model.score_shift:.0%}. A shift is the share of rows that "
        "would have to change their decile or level to match training. Columns are ranked by "
        "shift times their importance to the model."
    )
    return f"Shift since training: {model.label}", grid, note
