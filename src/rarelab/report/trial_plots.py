"""Plots of the trials and of their candidate subsets."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import sem, t

from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.associations import Rivals, relative_ranks, rivals
from rarelab.evaluation.candidates import AS_SAMPLER_MEASURED, MEASURES
from rarelab.measures.curve import TITLES
from rarelab.report.class_tables import shortened
from rarelab.report.drawing import (
    BLACK,
    BLUE,
    GREY,
    VERDICT_COLOURS,
    ErrorBar,
    Panel,
    Plot,
    interval_plot,
    key_entry,
    look,
    picture,
    sampler_key,
    score_axis,
    spread_out,
    verdict_key,
)
from rarelab.report.findings import Findings
from rarelab.samplers.table import SAMPLERS

_AXES = {
    **TITLES,
    "rows_kept": "training rows",
    "fit_seconds": "seconds per fold",
}
_PARTS, _LEAST_IN_PART = 5, 4  # of the ranks, each of which gets a mean
_RING: dict[str, Any] = {"marker": "o", "linestyle": "", "ms": 13, "mfc": "none", "color": BLACK}


def differences(findings: Findings) -> Plot:
    """Draw each sampler's interval against no resampling, for `compare`."""
    if findings.job != "compare" or (rows := findings.table.dropna(subset="difference")).empty:
        return Plot()
    columns = rows[["label", "difference", "difference_low", "difference_high"]]
    columns = columns.assign(colour=rows["verdict"].map(VERDICT_COLOURS))
    intervals = [ErrorBar(*row) for row in columns.itertuples(index=False)]
    key = verdict_key(rows["verdict"])
    return Plot(interval_plot(intervals, f"change in {TITLES[findings.metric]}", 0), key)


def rows_kept(findings: Findings) -> Plot:
    """Draw the score against the rows kept, with a line along each sampler's best trials."""
    trials, metric, smallest = findings.sampler_trials, findings.metric, findings.smallest_subset
    baseline = next((trial for trial in trials if trial.policy.sampler == "none"), None)
    if not baseline or len(trials) < 2:
        return Plot()
    kept = {trial.number: trial.rows_kept for trial in trials}
    rows = _scored(findings.sampler_table, metric)
    rows = rows.assign(rows_kept=rows["trial"].map(kept)).sort_values("rows_kept")
    scores = baseline.outcome.per_fold(metric)
    mean, subset = float(np.mean(scores)), smallest and (smallest.sampler, smallest.params)
    ringed = [
        own.number for own in trials if (own.policy.sampler, own.policy.sampler_params) == subset
    ]

    def panel(axes: Axes) -> None:
        drawn = rows.assign(height=score_axis(axes, rows[metric]))
        axes.axhline(mean, color=BLACK, linewidth=0.8, linestyle=":")
        axes.axhspan(mean - sem(scores), mean, color=BLUE, alpha=0.1, linewidth=0)
        for sampler, of_sampler in drawn.groupby("sampler"):
            best, marks = (
                of_sampler[of_sampler[metric] == of_sampler[metric].cummax()],
                look(str(sampler)),
            )
            axes.plot(
                of_sampler["rows_kept"],
                of_sampler["height"],
                linestyle="",
                ms=4,
                alpha=0.35,
                **marks,
            )
            axes.plot(best["rows_kept"], best["height"], ms=5, linewidth=1.3, **marks)
        if smallest:
            # Among quick trials, it is the one whose subset was then confirmed.
            height = drawn["height"][drawn["trial"].isin(ringed)]
            axes.plot([smallest.rows] * len(height), height, **_RING)
        spread_out(axes, list(rows["rows_kept"]))
        axes.set(xlabel=_AXES["rows_kept"], ylabel=_AXES[metric])

    key = [*sampler_key(rows["sampler"]), key_entry("the fewest rows that suffice", BLACK, "ring")]
    return Plot(picture([panel], size=(4.2, 3.4)), key)


def measures(findings: Findings) -> Plot:
    """Draw every candidate against the others of its trial, which have the same size."""

    def panel(axes: Axes, sets: list[Rivals], measure: str, score: str) -> None:
        ranks = np.hstack([relative_ranks(own.measures) for own in sets])
        changes = pd.Series(np.hstack([own.scores - own.scores.mean() for own in sets]))
        axes.axhline(0, color=BLACK, linewidth=0.8)
        axes.plot(ranks, changes, ".", color=GREY, ms=3, alpha=0.5)
        for part, within in changes.groupby((ranks * _PARTS).astype(int)):
            if len(within) >= _LEAST_IN_PART:
                middle, margin = (
                    (int(str(part)) + 0.5) / _PARTS,
                    t.ppf(0.975, len(within) - 1) * sem(within),
                )
                axes.errorbar(middle, within.mean(), margin, fmt="o", color=BLUE, ms=5)
        reach = max(1.2 * changes.abs().quantile(0.95), 1e-4)
        axes.set_xticks([0.1, 0.9], ["lowest", "highest"])
        axes.locator_params("y", nbins=5)
        axes.set(xlim=(0, 1), ylim=(-reach, reach), xlabel=f"{MEASURES[measure]} within the trial")
        axes.set_ylabel(f"{TITLES[score]} less the mean")

    panels: list[Panel] = [
        partial(panel, sets=sets, measure=measure, score=score)
        for measure, score in product(MEASURES, dict.fromkeys([findings.metric, "f1", "roc_auc"]))
        if (sets := rivals(findings.groups, measure, score))
    ]
    key = [
        key_entry("a candidate", GREY, "."),
        key_entry("the mean of a fifth, with its 95% interval", BLUE, "o"),
    ]
    return Plot(picture(panels, indent=0.85), key)


def candidates(findings: Findings) -> Plot:
    """Draw the candidates of each sampler's best trial, by the measure that it goes by."""
    table = findings.candidates.dropna(subset="f1")

    def panel(axes: Axes, rows: pd.DataFrame, y: str) -> None:
        sampler, heights = rows["sampler"].iloc[0], score_axis(axes, rows[y])
        x, chosen = (
            AS_SAMPLER_MEASURED[str(SAMPLERS[sampler].candidates)],
            rows["chosen"].astype(bool),
        )
        axes.plot(rows[x], heights, linestyle="", **look(sampler))
        axes.plot(rows[x][chosen], heights[chosen], **_RING)
        spread_out(axes, list(rows[x]))
        axes.margins(x=0.1)
        of_class = f"\n{shortened(rows['class'].iloc[0])}" if "class" in rows else ""
        axes.set_title(f"{sampler}, trial {rows['trial'].iloc[0]}{of_class}")
        axes.set(xlabel="KL" if x == "kl" else "entropy gap (own bins)", ylabel=_AXES[y])

    panels: list[Panel] = [
        partial(panel, rows=rows, y=y)
        for trial in findings.best_with_candidates
        if len(rows := table[table["trial"] == trial.number]) > 1
        for y in ("f1", "roc_auc")
    ]
    return Plot(
        picture(panels, title_lines=2 if findings.classes else 1),
        [key_entry("the chosen candidate", BLACK, "ring")],
    )


def course(findings: Findings) -> Plot:
    """Draw each trial's score against its seconds, and for a search also against its number."""
    rows, metric = _scored(findings.table, findings.metric).sort_values("trial"), findings.metric
    if findings.job == "compare":
        rows = rows[rows["state"] == "complete"]
    complete, models = rows[rows["state"] == "complete"], rows["trial"][rows["stage"] == "models"]

    def in_order(axes: Axes) -> None:
        best = complete[metric].cummax()
        axes.step(complete["trial"], best, where="post", color=GREY, linewidth=1)
        if len(models):
            axes.axvline(models.min() - 0.5, color=GREY, linestyle=":")
        _scatter(axes, rows, "trial", metric)

    panels: list[Panel] = [in_order] if findings.job == "search" else []
    panels.append(partial(_scatter, rows=rows, x="fit_seconds", y=metric))
    return Plot(picture(panels, wide=True), sampler_key(rows["sampler"]))


def settings(findings: Findings) -> Plot:
    """Draw each of the four settings that varied against the score."""
    rows = _scored(findings.sampler_table, findings.metric)
    varied = [name for name in MAIN_SETTINGS if rows.groupby("sampler")[name].nunique().max() > 1]
    panels: list[Panel] = [
        partial(_scatter, rows=rows.dropna(subset=name), x=name, y=findings.metric)
        for name in varied
    ]
    return Plot(picture(panels), sampler_key(rows.dropna(subset=varied, how="all")["sampler"]))


def _scored(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    return table.dropna(subset=metric).astype(dict.fromkeys(MAIN_SETTINGS, float))


def _scatter(axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
    drawn = rows.assign(height=score_axis(axes, rows[y]))
    for (sampler, state), points in drawn.groupby(["sampler", "state"]):
        fill = "full" if state == "complete" else "none"
        marks = look(str(sampler))
        axes.plot(
            points[x], points["height"], linestyle="", ms=5, alpha=0.85, fillstyle=fill, **marks
        )
    if x == "trial":
        axes.locator_params("x", integer=True)
    else:
        spread_out(axes, list(rows[x]))
    axes.set(xlabel=_AXES.get(x, x), ylabel=_AXES[y])
