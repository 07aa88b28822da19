"""The table and the verdict of `compare`. The sentences count the table's own rows."""

import pandas as pd

from rarelab.evaluation.verdict import Comparison, Difference
from rarelab.measures.curve import TITLES
from rarelab.report.sentences import NOT_EVERY_ROW, baseline_rows, sampler_labels
from rarelab.report.tables import Grid, cells, grid_of
from rarelab.search.leaderboard import trial_table
from rarelab.stored.trial import Trial
from rarelab.training.policy import Policy
from rarelab.wording import counted, joined, percent

_DIFFERENCE = ["difference", "difference_low", "difference_high"]
# How the tally words each verdict, for one sampler and for several.
_TALLY = {
    "helps": ("helps", "help"),
    "hurts": ("hurts", "hurt"),
    "no detectable difference": ("makes no detectable difference", "make no detectable difference"),
    "not measured": ("did not finish", "did not finish"),
}


def compared(
    trials: list[Trial], metric: str, held_out_ratio: float, classes: int = 1
) -> Comparison:
    """Set the trials that finished against the baseline. The others ran on fewer folds."""
    finished = [trial for trial in trials if trial.outcome.state == "complete"]
    scores = {trial.number: trial.outcome.per_fold(metric) for trial in finished}
    baseline = scores.pop(next(t.number for t in finished if t.policy.sampler == "none"))
    resampling = {trial.number for trial in finished if trial.policy.resamples}
    return Comparison.of(scores, resampling, baseline, held_out_ratio, classes)


def table_of(trials: list[Trial], metric: str, comparison: Comparison) -> pd.DataFrame:
    """Make a row of each trial, with its difference from no resampling. The best comes first."""
    table = trial_table(trials, metric)
    table.insert(2, "label", table["trial"].map(sampler_labels(trials)))
    differences = {
        number: difference.as_metrics() for number, difference in comparison.differences.items()
    }
    for name in _DIFFERENCE:
        table[name] = (
            table["trial"]
            .map({n: difference[name] for n, difference in differences.items()})
            .astype(float)
        )
    verdicts = {t.number: "baseline" for t in trials if t.policy.sampler == "none"}
    verdicts |= {
        number: difference.verdict for number, difference in comparison.differences.items()
    }
    table["verdict"] = table["trial"].map(verdicts).fillna("not measured")
    return table


def headline(table: pd.DataFrame, verdict: str) -> str:
    counts = table["verdict"].value_counts()
    if verdict == "helps":
        return "Resampling helps."
    if verdict == "not measured":
        return "Whether resampling helps was not measured."
    if counts.get("helps"):  # of those that keep every row, and so have no say in the verdict
        return "Class weights help, but resampling does not detectably help."
    if verdict == "hurts":
        return "Resampling hurts."
    if hurting := counts.get("hurts"):
        return f"No sampler detectably helps, and {hurting} {_TALLY['hurts'][int(hurting > 1)]}."
    return "Resampling makes no detectable difference."


def tally(table: pd.DataFrame, classifier_title: str) -> str:
    """Count the samplers that have each verdict."""
    counts = table["verdict"][table["verdict"] != "baseline"].value_counts()
    parts = [
        f"{counts[verdict]} {words[int(counts[verdict] > 1)]}"
        for verdict, words in _TALLY.items()
        if verdict in counts
    ]
    return f"Of {counted(counts.sum(), 'sampler')} tried with {classifier_title}, {joined(parts)}."


def reasons(table: pd.DataFrame, comparison: Comparison, metric: str, winner: Policy) -> list[str]:
    """Count each verdict, name the best sampler, and say how the intervals were made."""
    others = table[table["verdict"] != "baseline"]
    if others.empty:
        return ["No sampler was scored beside the baseline."]
    said = [tally(table, winner.classifier_title)]
    if not comparison.differences:
        return said
    best = others.iloc[0]
    difference = comparison.differences[best["trial"]]
    said.append(
        f"The best sampler is {best['label']}, which changes {TITLES[metric]} by {difference} "
        f"against training on {baseline_rows(winner.on_reduced_table)}."
    )
    helping = list(others["label"][others["verdict"] == "helps"])
    if helping and difference.verdict != "helps":
        said[-1] += f" Its gain is uncertain, unlike the smaller one of {joined(helping, 3)}."
    if winner.on_reduced_table:
        said[-1] += f" {NOT_EVERY_ROW}"
    level = "95% intervals"
    if comparison.count > 1:
        level = (
            f"{percent(comparison.level)} intervals, widened from 95% to allow for "
            f"{comparison.count} comparisons"
        )
    return [*said, f"Brackets hold {level}, and are paired over {difference.folds} folds."]


def shown(table: pd.DataFrame, metric: str, others: list[str]) -> Grid:
    """Show each sampler's result first, and then the metric and the columns `others`.

    An unfinished row has no scores here, because its folds are not those of the others.
    """
    rows, names, all_folds = [], list(dict.fromkeys([metric, *others])), table["folds"].max()
    for row in table.to_dict("records"):
        result, change, figures = row["verdict"], "", cells(row, names)
        if row["state"] == "failed":
            result = "failed"
        elif row["state"] != "complete":
            result = f"unfinished ({row['folds']} of {all_folds} folds)"
            figures = dict.fromkeys(figures, "")
        elif result != "baseline":
            change = str(Difference.from_metrics(row))
        leading = {"sampler": row["label"], "result": result}
        rows.append(leading | {f"change in {TITLES[metric]}": change} | figures)
    return grid_of(rows)
