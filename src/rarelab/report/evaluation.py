"""The tables of `evaluate`, as text for its report."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from rarelab.evaluation.monitoring import Evaluation, Scored
from rarelab.evaluation.top_k import TOP_K
from rarelab.evaluation.verdict import Difference
from rarelab.measures.curve import TITLES
from rarelab.report.class_tables import brief_pr_auc, confusion
from rarelab.report.tables import Grid, cell, grid_of
from rarelab.wording import amount, percent, with_interval

ANY_RARE_CLASS = "A row counts as positive, or as flagged, if it has any rare class."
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
    confusion: list = field(default_factory=list)


def sections(evaluation: Evaluation) -> list[Section]:
    shown = [_scores(evaluation, model) for model in evaluation.models]
    shown += [class_section(model) for model in evaluation.models if model.classes]
    if evaluation.differences:
        shown.append(_differences(evaluation))
    if evaluation.segments is not None:
        shown.append(segment_section(evaluation))
    shifts = [
        _shifts(model, model.shifts) for model in evaluation.models if model.shifts is not None
    ]
    return shown + [replace(section, note="") for section in shifts[:-1]] + shifts[-1:]


def _scores(evaluation: Evaluation, model: Scored) -> Section:
    """Set a model's scores beside its card's test scores, and beside its expected figures."""
    card, scores, rows = model.card, model.scores, []

    def add(title: str, now: str, tested: str = "", expected: str = "") -> None:
        rows.append(
            {"score": title, "on these rows": now, "when tested": tested, "expected": expected}
        )

    for name in [name for name in dict.fromkeys([evaluation.metric, *_SCORES]) if name in scores]:
        now = model.tested.describe(name) if model.tested else cell(name, scores[name])
        then = (
            with_interval(card.test[name], card.test_intervals.get(name))
            if name in card.test
            else ""
        )
        title = f"mean {_SCORES[name]} of the rare classes" if model.classes else _SCORES[name]
        add(title, now, then, cell(name, card.expected.get(name)))
    if model.tested and model.classes:
        then = cell("f1", card.test.get("macro_f1"))
        add("macro-F1", model.tested.describe("macro_f1"), then)
    if TOP_K in scores:
        # The card's figure compares only if it is for the same k.
        then = cell("precision", card.test.get(TOP_K)) if card.top_k == evaluation.top_k else ""
        add(
            f"precision in each day's top {evaluation.top_k:,}",
            cell("precision", scores[TOP_K]),
            then,
        )
    if evaluation.is_labelled:
        add("false alarms", f"{scores['false_alarms']:,.0f}")
        if "false_positive_rate" in scores:
            expected = card.error_rates and card.error_rates[0]
            add(
                "false-positive rate",
                percent(scores["false_positive_rate"]),
                "",
                _percent(expected),
            )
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
    if "alert_rate_ratio" in scores:
        add("rows flagged, over those expected", f"{scores['alert_rate_ratio']:.2f} times")
    add("mean probability", percent(scores["mean_probability"]))
    if evaluation.is_labelled:
        totals = evaluation.rows.class_totals()
        add("rate of positives", percent(totals[1] / totals.sum()))
    if "score_shift" in scores:
        add("shift of the probabilities", f"{scores['score_shift']:.0%}")
    section = Section(f"Scores of {model.label}", grid_of(rows), _scores_note(evaluation), "curves")
    return section if model is evaluation.models[-1] else replace(section, note="", figure="")


def class_section(model: Scored) -> Section:
    """Set each class's scores beside its card, and name its warnings."""
    rows = []
    for name, of_class in model.classes.items():
        card, scores, tested = of_class.card, of_class.scores, of_class.tested
        count = of_class.rows.table_counts()[1] if of_class.rows and model.confusion else None
        row = {"class": name, "rows": cell("rows", count)}
        row["warnings"] = ", ".join(notice.code for notice in of_class.notices)
        row["PR-AUC"] = brief_pr_auc(tested.scores, tested.intervals) if tested else ""
        row["when tested"] = cell("pr_auc", card.test.get("pr_auc")) if model.tested else ""
        for score in ("precision", "recall") if model.confusion else ():
            figures = cell(score, scores.get(score)), cell(score, card.expected.get(score))
            row[score] = _with_expected(*figures)
        shares = percent(scores["alert_rate"]), _percent(card.alert_rate)
        rows.append(row | {"rows predicted": _with_expected(*shares)})
    note = (
        "Each class is set against the rest, and all share one risk of a false warning. Brackets "
        "hold the PR-AUC's 95% interval, and elsewhere what the model's card expects."
    )
    matrix = confusion(list(model.classes), model.confusion) if model.confusion else []
    return Section(f"Each class of {model.label}", grid_of(rows), note, confusion=matrix)


def _with_expected(figure: str, expected: str) -> str:
    return f"{figure} ({expected})" if figure and expected else figure


def _scores_note(evaluation: Evaluation) -> str:
    expected = '"Expected" comes from the held-out rows that set the threshold.'
    if evaluation.models[0].classes:
        expected += f" {ANY_RARE_CLASS}"
    if not evaluation.is_labelled:
        return (
            f"{expected} A precision can be estimated as the mean probability of the flagged rows, "
            "but only while neither the columns nor the alert rate have shifted."
        )
    if not evaluation.has_both_classes:
        return f"These rows have one class, so PR-AUC and ROC AUC are not defined. {expected}"
    return f'Brackets hold 95% intervals. "When tested" is on the model\'s test rows. {expected}'


def _differences(evaluation: Evaluation) -> Section:
    rows = [
        {
            "model": label,
            f"difference in {TITLES[evaluation.metric]}": str(difference),
            "result": _OUTCOMES.get(difference.verdict, difference.verdict),
        }
        for label, difference in evaluation.differences.items()
    ]
    note = f"Brackets hold {percent(evaluation.level)} intervals, paired on the same rows."
    return Section(f"Each model against {evaluation.models[0].label}", grid_of(rows), note)


def segment_section(evaluation: Evaluation) -> Section:
    assert evaluation.segments is not None
    metric, rows = evaluation.metric, []
    for row in evaluation.segments.to_dict("records"):
        line = {
            "segment": row["segment"],
            "model": row["model"] if len(evaluation.models) > 1 else "",
        }
        line |= dict.fromkeys([TITLES[metric], "against the first model"], "")
        if pd.notna(row.get(metric)):
            line[TITLES[metric]] = with_interval(row[metric], (row["low"], row["high"]))
        if pd.notna(row.get("difference")):
            line["against the first model"] = str(Difference.from_metrics(row))
        line |= {"rows flagged": percent(row["alert_rate"]), "rows": f"{row['rows']:,}"}
        if evaluation.is_labelled:
            line |= {name: cell(name, row.get(name)) for name in ("precision", "recall")}
            rate = row.get("false_positive_rate")
            line["false-positive rate"] = percent(rate) if pd.notna(rate) else ""
            line["positives"] = f"{row['positives']:,}"
            line["rate of positives"] = percent(row["rate"])
        else:
            line["precision (an estimate)"] = cell("precision", row["estimated_precision"])
        rows.append(line | {"mean probability": percent(row["mean_probability"])})
    note = ""
    if evaluation.has_both_classes:
        note = f"Brackets hold 95% intervals. A segment of one class has no {TITLES[metric]}."
    if evaluation.models[0].card.classes:
        note = f"{note} {ANY_RARE_CLASS}".strip()
    return Section(f"By {evaluation.by}", grid_of(rows), note, "segments")


def _shifts(model: Scored, shifts: pd.DataFrame) -> Section:
    rows = [
        {
            "column": row["column"],
            "shifted": "yes" if row["shifted"] else "no",
            "shift": f"{row['shift']:.0%}",
            "direction": row["direction"] if row["shifted"] else "",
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
