"""Plots of the trials and of their candidate subsets."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import sem

from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.candidates import MEASURES
from rarelab.measures.curve import TITLES
from rarelab.report.drawing import BLACK, BLUE, GREY, Panel, look, picture, score_axis, spread_out
from rarelab.report.findings import Findings
from rarelab.samplers.table import SAMPLERS

_AXES = {
    **MEASURES,
    **TITLES,
    "rows_kept": "rows kept",
    "fit_seconds": "seconds per fold",
    "sample_size": "sample size",
}


def differences(findings: Findings) -> list[str]:
    """For `compare`: each sampler's interval against no resampling."""
    if "difference" not in findings.table:
        return []
    rows = findings.table.dropna(subset="difference")[::-1]

    def panel(axes: Axes, part: pd.DataFrame) -> None:
        places = np.arange(len(part))
        axes.axvline(0, color=GREY)
        axes.hlines(places, part["difference_low"], part["difference_high"], color=BLUE)
        axes.plot(part["difference"], places, "o", color=BLUE)
        axes.set_yticks(places, part["label"])
        axes.set(
            xlabel=f"{TITLES[findings.metric]} against none",
            ylim=(-1, len(part)),
        )

    if rows.empty:
        return []
    indent = 0.25 + 0.072 * rows["label"].str.len().max()
    size = (indent + 2.9, 0.9 + 0.2 * max(len(rows), 6))
    return picture([partial(panel, part=rows)], indent, size=size)


def rows_kept(findings: Findings) -> list[str]:
    """Draw the score against the rows kept, with a line along each sampler's best trials."""
    kept = {trial.number: trial.rows_kept for trial in findings.trials if trial.outcome.folds}
    rows, metric = _sampler_trials(findings), findings.metric
    rows = rows.assign(rows_kept=rows["trial"].map(kept)).sort_values("rows_kept")
    baselines = [
        t for t in findings.trials if t.number in set(rows["trial"][rows["sampler"] == "none"])
    ]
    smallest = findings.smallest_subset

    def panel(axes: Axes) -> None:
        scores = baselines[0].outcome.per_fold(metric)
        axes.axhline(mean := float(np.mean(scores)), color=BLACK, linewidth=0.8, linestyle=":")
        axes.axhspan(mean - sem(scores), mean, color=GREY, alpha=0.2, linewidth=0)
        for sampler, own in rows.groupby("sampler"):
            best = own[own[metric] == own[metric].cummax()]
            marks = look(str(sampler))
            axes.plot(own["rows_kept"], own[metric], linestyle="", ms=4, alpha=0.35, **marks)
            axes.plot(best["rows_kept"], best[metric], ms=5, linewidth=1.3, **marks)
        if smallest:
            place = smallest.rows, mean + smallest.difference.mean
            axes.plot(*place, "o", ms=14, mfc="none", color=BLACK)
        spread_out(axes, list(rows["rows_kept"]), log_from=4)
        score_axis(axes)
        # A few failed settings must not squeeze the lines, which are what is to be read.
        axes.set_ylim(
            bottom=max(
                axes.get_ylim()[0],
                mean - 2.5 * (mean - rows[metric].quantile(0.25)) - 3 * sem(scores),
            )
        )
        axes.set(xlabel=_AXES["rows_kept"], ylabel=_AXES[metric])

    return picture([panel] if baselines and len(rows) > 1 else [], size=(4.2, 3.4))


def cost(findings: Findings) -> list[str]:
    panel = partial(_scatter, rows=_scored(findings), x="fit_seconds", y=findings.metric)
    return picture([panel], wide=True)


def measures(findings: Findings) -> list[str]:
    rows = _sampler_trials(findings)
    pairs = [(x, y) for x in MEASURES for y in ("f1", "roc_auc") if len(rows)]
    return picture([partial(_scatter, rows=rows, x=x, y=y) for x, y in pairs])


def candidates(findings: Findings) -> list[str]:
    """Each measure, for the best trial of the method that goes by it."""
    table = findings.candidates.dropna(subset="f1")

    def panel(axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
        sampler = rows["sampler"].iloc[0]
        axes.plot(rows[x], rows[y], linestyle="", **look(sampler))
        axes.plot(
            *rows.loc[rows["chosen"], [x, y]].to_numpy().T, "o", ms=13, mfc="none", color=BLACK
        )
        spread_out(axes, list(rows[x]))
        axes.margins(x=0.1)
        score_axis(axes)
        axes.set(
            xlabel=_AXES[x], ylabel=_AXES[y], title=f"{sampler}, trial {rows['trial'].iloc[0]}"
        )

    panels: list[Panel] = [
        partial(panel, rows=rows, x=str(SAMPLERS[trial.policy.sampler].candidates), y=y)
        for trial in findings.best_with_candidates
        if len(rows := table[table["trial"] == trial.number])
        for y in ("f1", "roc_auc")
    ]
    return picture(panels)


def history(findings: Findings) -> list[str]:
    rows, metric = _scored(findings).sort_values("trial"), findings.metric
    complete, models = rows[rows["state"] == "complete"], rows["trial"][rows["stage"] == "models"]

    def panel(axes: Axes) -> None:
        best = complete[metric].cummax()
        axes.step(complete["trial"], best, where="post", color=GREY, linewidth=1)
        if len(models):
            axes.axvline(models.min() - 0.5, color=GREY, linestyle=":")
        _scatter(axes, rows, "trial", metric)

    return picture([panel] if findings.job == "search" else [], wide=True)


def settings(findings: Findings) -> list[str]:
    """Draw each of the four settings that varied against the score."""
    rows = _sampler_trials(findings)
    panels: list[Panel] = [
        partial(_scatter, rows=rows.dropna(subset=name), x=name, y=findings.metric)
        for name in MAIN_SETTINGS
        if rows.groupby("sampler")[name].nunique().max() > 1
    ]
    return picture(panels)


def samplers(findings: Findings) -> list[str]:
    return [name for name in SAMPLERS if name in set(_scored(findings)["sampler"])]


def _scored(findings: Findings) -> pd.DataFrame:
    return findings.table.dropna(subset=findings.metric).astype(dict.fromkeys(MAIN_SETTINGS, float))


def _sampler_trials(findings: Findings) -> pd.DataFrame:
    """Keep the trials that differ only in their sampler, and have all folds."""
    rows = _scored(findings)
    return rows[(rows["stage"] == "samplers") & (rows["state"] == "complete")]


def _scatter(axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
    for (sampler, state), own in rows.groupby(["sampler", "state"]):
        fill = "full" if state == "complete" else "none"
        marks = look(str(sampler))
        axes.plot(own[x], own[y], linestyle="", ms=5, alpha=0.85, fillstyle=fill, **marks)
    if x == "trial":
        axes.locator_params("x", integer=True)
    else:
        spread_out(axes, list(rows[x]))
    score_axis(axes)
    axes.set(xlabel=_AXES.get(x, x), ylabel=_AXES[y])
