"""The answer of `backtest`, in sentences and tables."""

from collections.abc import Callable
from itertools import groupby

from rarelab.backtesting.conclusions import Backtest
from rarelab.backtesting.results import FROZEN, RETRAINED, STAND_IN, Period
from rarelab.evaluation.top_k import TOP_K
from rarelab.report.tables import Grid, cell, grid_of
from rarelab.wording import amount, counted, joined, percent, with_interval

TITLES = {FROZEN: "frozen", STAND_IN: "stand-in", RETRAINED: "retrained"}
_REFERENCES = {FROZEN: "the frozen model", STAND_IN: "the stand-in"}


def about(backtest: Backtest) -> str:
    periods, results = backtest.periods, backtest.results
    rows, positives = (sum(getattr(p, name) for p in results) for name in ("rows", "positives"))
    said = (
        f"{backtest.table} has {counted(rows, 'labelled row')}, with "
        f"{counted(positives, 'positive')}, and covers {periods.covered} in "
        f"{counted(periods.count, 'period')}. The frozen model is {backtest.model}, as it is."
    )
    if backtest.has_classes:
        said += (
            " Any rare class counts as positive, and the scores are means over those that a "
            "period has."
        )
    if periods.label_delay:
        said += (
            f" A label counts as known after {periods.clock.span_in_words(periods.label_delay)}."
        )
    return said


def answer(backtest: Backtest) -> list[str]:
    """Give the verdict, its evidence, the decay and any savings."""
    length = backtest.periods.clock.span_in_words(backtest.periods.length)
    reference = _REFERENCES[backtest.reference]
    if not (gain := backtest.gain):
        return [
            "Whether retraining helps could not be measured.",
            "No period has both classes, a frozen model, and one that was retrained on newer "
            "labels. Give a longer log, or a shorter --every.",
            *_decay(backtest, reference, length),
        ]
    verb = "makes no detectable difference" if gain.verdict.startswith("no") else gain.verdict
    return [
        f"Retraining every {length} {verb}.",
        f"Beside {reference}, it changes PR-AUC by {gain}, on average over "
        f"{counted(gain.folds, 'period')}.",
        *_handicap(backtest),
        *_decay(backtest, reference, length),
        *_savings(backtest, reference),
    ]


def _handicap(backtest: Backtest) -> list[str]:
    compared = [period for period in backtest.results if period.difference]
    fewer = [p.number + 1 for p in compared if p.training_rows < backtest.frozen_rows]
    if backtest.reference != FROZEN or not fewer:
        return []
    return [
        f"That may understate it: in {_periods(fewer)}, the retrained model had fewer rows than "
        "the frozen one. For an even test, give a log that includes its training rows."
    ]


def _decay(backtest: Backtest, reference: str, length: str) -> list[str]:
    if not (decay := backtest.decay):
        return [f"It takes two periods with scores to tell whether {reference} decays."]
    said, trend = reference.capitalize(), f"{decay} every {length}"
    if decay.verdict == "no detectable difference":
        return [f"{said} shows no detectable decay: its PR-AUC changes by {trend}."]
    scores = [period.scores.get(backtest.reference, {}) for period in backtest.results]
    first, *_, last = (of_period["pr_auc"] for of_period in scores if "pr_auc" in of_period)
    said += " decays" if decay.mean < 0 else " does better in later periods"
    return [f"{said}: its PR-AUC goes from {first:.3f} to {last:.3f}, which is {trend}."]


def _savings(backtest: Backtest, reference: str) -> list[str]:
    compared = [period.scores for period in backtest.results if period.difference]
    if "saved" not in compared[0][RETRAINED]:
        return []
    retrained, frozen = (
        amount(sum(scores[model]["saved"] for scores in compared))
        for model in (RETRAINED, backtest.reference)
    )
    return [f"In those periods the retrained models save {retrained}, and {reference} {frozen}."]


def remarks(backtest: Backtest) -> list[str]:
    """Say why any period lacks a score."""

    def where(holds: Callable[[Period], object], what: str) -> list[str]:
        numbers = [period.number + 1 for period in backtest.results if holds(period)]
        return [what.format(_periods(numbers))] if numbers else []

    said = where(
        lambda period: period.rows and FROZEN not in period.scores,
        "The frozen model has no scores in {}, because it learnt from those rows or later ones.",
    )
    if STAND_IN in backtest.models:
        first = next(period for period in backtest.results if STAND_IN in period.scores)
        said.append(
            f"A stand-in takes its place: the model that was retrained for period "
            f"{first.number + 1}, and then left as it is. The policy was chosen on these rows, so "
            "all scores may be a little high."
        )
    for reason in filter(None, dict.fromkeys(p.why_not_retrained for p in backtest.results)):
        numbers = [p.number + 1 for p in backtest.results if p.why_not_retrained == reason]
        said.append(f"No model was retrained for {_periods(numbers)}, because {reason}.")
    said += where(
        lambda period: {FROZEN, RETRAINED} <= period.scores.keys() and not period.is_compared,
        "The verdict leaves out {}, where retraining had no newer labels than the frozen model.",
    )
    said += where(lambda period: not period.rows, "There are no rows in {}.")
    said += where(
        lambda p: p.rows and not p.positives, "There are no positives in {}, and so no PR-AUC."
    )
    return said + where(
        lambda p: p.rows and p.positives == p.rows,
        "There are no negatives in {}, and so no PR-AUC.",
    )


def _periods(numbers: list[int]) -> str:
    """Write some periods' numbers, such as "periods 1 to 4 and 7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    parts = [[f"{run[0]} to {run[-1]}"] if len(run) > 2 else [*map(str, run)] for run in runs]
    return f"period{'s' * (len(numbers) > 1)} {joined([text for part in parts for text in part])}"


def overview(backtest: Backtest) -> Grid:
    """List each period's PR-AUC for each model, and the difference."""
    rows = []
    for period in backtest.results:
        row = _about_period(backtest, period) | {"positives": f"{period.positives:,}"}
        row |= {TITLES[model]: _pr_auc(period.scores.get(model, {})) for model in backtest.models}
        rows.append(row | {"difference": str(period.difference or "")})
    return grid_of(rows)


def of_model(backtest: Backtest, model: str) -> Grid:
    """List one model's scores in each period that it has scored."""
    rows = []
    for period in backtest.results:
        if not (scores := period.scores.get(model)):
            continue
        row = _about_period(backtest, period) | {"rows": f"{period.rows:,}"}
        row |= {"PR-AUC": _pr_auc(scores), "rows flagged": percent(scores["alert_rate"])}
        row |= {name: cell(name, scores.get(name)) for name in ("precision", "recall")}
        row[f"precision in each day's top {backtest.top_k}"] = cell("precision", scores.get(TOP_K))
        row["money saved"] = amount(scores["saved"]) if "saved" in scores else ""
        row["training rows"] = f"{period.training_rows:,}" if model == RETRAINED else ""
        rows.append(row)
    return grid_of(rows)


def _about_period(backtest: Backtest, period: Period) -> dict[str, str]:
    start = backtest.periods.clock.time_in_words(period.ticks.start)
    return {"period": str(period.number + 1), "start": start}


def _pr_auc(scores: dict[str, float]) -> str:
    if "pr_auc" not in scores:
        return ""
    return with_interval(scores["pr_auc"], (scores["pr_auc_low"], scores["pr_auc_high"]))
