"""Plots of the trials and of their candidate subsets."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rarelab.evaluation.verdict import Association
from rarelab.measures.curve import TITLES
from rarelab.report.drawing import BLACK, BLUE, GREY, Panel, look, picture, score_axis, spread_out
from rarelab.report.findings import Findings
from rarelab.report.sentences import MEASURES
from rarelab.report.tables import SETTINGS
from rarelab.samplers.table import SAMPLERS

_AXES = {
    **MEASURES,
    **TITLES,
    "train_rows": "training rows",
    "fit_seconds": "seconds a fold",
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
        axes.set_yticks(places, part["sampler"])
        axes.set(
            xlabel=f"{TITLES[findings.metric]} against none",
            ylim=(-1, len(part)),
        )

    return picture([partial(panel, part=rows)] if len(rows) else [], indent=1.4, wide=True)


def cost(findings: Findings) -> list[str]:
    return _scatters(findings, [(x, findings.metric) for x in ("train_rows", "fit_seconds")])


def measures(findings: Findings) -> list[str]:
    return _scatters(findings, [(x, y) for x in MEASURES for y in ("f1", "roc_auc")])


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
        for trial in findings.best_drawing
        if len(rows := table[table["trial"] == trial.number])
        for y in ("f1", "roc_auc")
    ]
    return picture(panels)


def history(findings: Findings) -> list[str]:
    rows, metric = _scored(findings).sort_values("trial"), findings.metric

    def panel(axes: Axes) -> None:
        axes.step(rows["trial"], rows[metric].cummax(), where="post", color=GREY, linewidth=1)
        _scatter(axes, rows, "trial", metric)

    return picture([panel] if findings.job == "search" else [], wide=True)


def settings(findings: Findings) -> list[str]:
    rows = _scored(findings)

    def panel(axes: Axes, name: str) -> None:
        own = rows.dropna(subset=name)
        _scatter(axes, own, name, findings.metric)
        found = Association.of(list(own[name]), list(own[findings.metric]))
        axes.set_title(f"ρ {found}" if found else "too few trials for ρ", fontsize=9.5)

    return picture([partial(panel, name=name) for name in varied_settings(findings)])


def varied_settings(findings: Findings) -> list[str]:
    rows = _scored(findings)
    return [name for name in SETTINGS if findings.job == "search" and rows[name].nunique() > 1]


def samplers(findings: Findings) -> list[str]:
    return [name for name in SAMPLERS if name in set(_scored(findings)["sampler"])]


def _scored(findings: Findings) -> pd.DataFrame:
    """A search's scores are those of the first fold, which pruned trials have too."""
    rows = findings.table.dropna(subset=findings.metric)
    if findings.job == "search":
        rows = rows.assign(**{name: rows[f"first_fold_{name}"] for name in TITLES})
    params = pd.DataFrame(list(rows["params"]), rows.index).reindex(columns=list(SETTINGS))
    return rows.join(params).dropna(subset=findings.metric)


def _scatters(findings: Findings, pairs: list[tuple[str, str]]) -> list[str]:
    rows = _scored(findings)
    return picture([partial(_scatter, rows=rows.dropna(subset=y), x=x, y=y) for x, y in pairs])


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
