"""The tables of `evaluate`, as text for the screen and the page alike."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from rarelab.evaluation.monitoring import Evaluation, Scored
from rarelab.evaluation.top_k import TOP_K
from rarelab.evaluation.verdict import Difference
from rarelab.measures.curve import TITLES
from rarelab.report.tables import Grid, cell, grid_of
from rarelab.wording import amount, percent, with_interval

_SHOWN_SHIFTS = 10
_SCORES = TITLES | {"precision": "precision", "recall": "recall"}
_OUTCOMES = {"helps": "better", "hurts": "worse"}


@dataclass(frozen=True)
class Section:
    """A table with its heading, and a note that explains it. `figure` names a plot to go below."""

    heading: str
    grid: Grid
    note: str
    figure: str = ""


def sections(found: Evaluation) -> list[Section]:
    shown = [_scores(found, model) for model in found.models]
    if found.differences:
        shown.append(_differences(found))
    if found.segments is not None:
        shown.append(segment_section(found))
    shifts = [_shifts(each, each.shifts) for each in found.models if each.shifts is not None]
    return shown + [replace(each, note="") for each in shifts[:-1]] + shifts[-1:]


def _scores(found: Evaluation, model: Scored) -> Section:
    """Set a model's scores beside its card's test scores, and beside its expected figures."""
    card, scores, rows = model.card, model.scores, []

    def add(title: str, now: str, tested: str = "", expected: str = "") -> None:
        rows.append(
            {"score": title, "on these rows": now, "when tested": tested, "expected": expected}
        )

    for name in [name for name in dict.fromkeys([found.metric, *_SCORES]) if name in scores]:
        now = model.tested.describe(name) if model.tested else cell(name, scores[name])
        then = (
            with_interval(card.test[name], card.test_intervals.get(name))
            if name in card.test
            else ""
        )
        add(_SCORES[name], now, then, cell(name, card.expected.get(name)))
    if TOP_K in scores:
        # The card's figure compares only if it is for the same k.
        then = cell("precision", card.test.get(TOP_K)) if card.top_k == found.top_k else ""
        add(f"precision in each day's top {found.top_k:,}", cell("precision", scores[TOP_K]), then)
    if found.is_labelled:
        add("false alarms", f"{scores['false_alarms']:,.0f}")
        if "saved" in scores:
            add("money saved against flagging nothing", amount(scores["saved"]))
    elif "estimated_precision" in scores:
        estimate = cell("precision", scores["estimated_precision"])
        add(
            "precision (an estimate)",
            estimate,
            "",
            cell("precision", card.expected.get("precision")),
        )
    add(
        "rows flagged", percent(scores["alert_rate"]), "", _percent(card.expected.get("alert_rate"))
    )
    add("mean probability", percent(scores["mean_probability"]))
    if found.is_labelled:
        totals = found.rows.class_totals()
        add("rate of positives", percent(totals[1] / totals.sum()))
    if "score_shift" in scores:
        add("shift of the probabilities", f"{scores['score_shift']:.0%}")
    section = Section(f"Scores of {model.label}", grid_of(rows), _scores_note(found), "curves")
    return section if model is found.models[-1] else replace(section, note="", figure="")


def _scores_note(found: Evaluation) -> str:
    expected = '"Expected" comes from the held-out rows that set the threshold.'
    if not found.is_labelled:
        return (
            f"{expected} The precision is estimated as the mean probability of the flagged rows, "
            "so it cannot be trusted once the columns or the alert rate have shifted."
        )
    if not found.has_both_classes:
        return f"These rows have one class, so PR-AUC and ROC AUC are not defined. {expected}"
    return f'Brackets hold 95% intervals. "When tested" is on the model\'s test rows. {expected}'


def _differences(found: Evaluation) -> Section:
    rows = [
        {
            "model": label,
            f"difference in {TITLES[found.metric]}": str(difference),
            "result": _OUTCOMES.get(difference.verdict, difference.verdict),
        }
        for label, difference in found.differences.items()
    ]
    note = f"Brackets hold {percent(found.level)} intervals, paired on the same rows."
    return Section(f"Each model against {found.models[0].label}", grid_of(rows), note)


def segment_section(found: Evaluation) -> Section:
    assert found.segments is not None
    metric, rows = found.metric, []
    for row in found.segments.to_dict("records"):
        line = {"segment": row["segment"], "model": row["model"] if len(found.models) > 1 else ""}
        line |= dict.fromkeys([TITLES[metric], "against the first model"], "")
        if pd.notna(row.get(metric)):
            line[TITLES[metric]] = with_interval(row[metric], (row["low"], row["high"]))
        if pd.notna(row.get("difference")):
            line["against the first model"] = str(Difference.from_metrics(row))
        line |= {"rows flagged": percent(row["alert_rate"]), "rows": f"{row['rows']:,}"}
        if found.is_labelled:
            line |= {name: cell(name, row.get(name)) for name in ("precision", "recall")}
            line["positives"] = f"{row['positives']:,}"
            line["rate of positives"] = percent(row["rate"])
        else:
            line["precision (an estimate)"] = cell("precision", row["estimated_precision"])
        rows.append(line | {"mean probability": percent(row["mean_probability"])})
    note = ""
    if found.has_both_classes:
        note = f"Brackets hold 95% intervals. A segment of one class has no {TITLES[metric]}."
    return Section(f"By {found.by}", grid_of(rows), note, "segments")


def _shifts(model: Scored, shifts: pd.DataFrame) -> Section:
    rows = [
        {
            "column": row["column"],
            "shifted": "yes" if row["shifted"] else "no",
            "shift": f"{row['shift']:.0%}",
            "importance": f"{row['importance']:.0%}",
            "missing in training": f"{row['missing_then']:.0%}",
            "missing now": f"{row['missing_now']:.0%}",
        }
        for row in shifts.head(_SHOWN_SHIFTS).to_dict("records")
    ]
    note = (
        "A column's shift is the share of rows that would have to move to another decile or level "
        "to match the training rows. It counts from 10%, if it is more than chance would give."
    )
    if len(shifts) > len(rows):
        note += f" The run's shifts.csv has all {len(shifts):,} columns."
    return Section(f"Shift since training: {model.label}", grid_of(rows), note)


def _percent(share: Any) -> str:
    return "" if share is None else percent(share)
