"""Plots of the trials and of their candidate subsets."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rarelab.model.curve import TITLES
from rarelab.model.policy import Candidate
from rarelab.model.resampling import SAMPLERS
from rarelab.model.verdict import Association
from rarelab.report.drawing import BLACK, BLUE, GREY, Panel, look, picture, score_axis, spread_out
from rarelab.report.findings import Findings
from rarelab.report.sentences import MEASURES, p_value

SETTINGS = ("clusters", "sample_size", "bins", "epsilon")
_AXES = {
    **MEASURES,
    **TITLES,
    "train_rows": "training rows",
    "fit_seconds": "seconds a fold",
    "sample_size": "sample size",
}


def differences(findings: Findings) -> str | None:
    """For `compare`: each sampler's interval against no resampling."""
    if "difference" not in findings.table:
        return None
    rows = findings.table.dropna(subset="difference")[::-1]

    def panel(axes: Axes, part: pd.DataFrame) -> None:
        places = np.arange(len(part))
        axes.axvline(0, color=GREY)
        axes.hlines(places, part["difference_low"], part["difference_high"], color=BLUE)
        axes.plot(part["difference"], places, "o", color=BLUE)
        axes.set_yticks(places, part["sampler"])
        axes.set(
            xlabel=f"{TITLES[findings.metric]} against none, with 95% interval",
            ylim=(-1, len(part)),
        )

    return picture([partial(panel, part=rows)] if len(rows) else [], indent=1.4, wide=True)


def cost(findings: Findings) -> str | None:
    return _scatters(findings, [(x, findings.metric) for x in ("train_rows", "fit_seconds")])


def measures(findings: Findings) -> str | None:
    return _scatters(findings, [(x, y) for x in MEASURES for y in ("f1", "roc_auc")])


def candidates(findings: Findings) -> str | None:
    groups = {name.split()[1]: each for name, each in findings.candidates.items()}

    def scored(group: list[Candidate], measure: str) -> list[Candidate]:
        return [each for each in group if measure in each.values and "f1" in each.values]

    def panel(axes: Axes, x: str, y: str) -> None:
        for sampler, group in groups.items():
            points = np.array([(c.values[x], c.values[y], c.chosen) for c in scored(group, x)])
            if len(points):
                axes.plot(*points.T[:2], linestyle="", **look(sampler))
                axes.plot(*points[points[:, 2] > 0].T[:2], "o", ms=13, mfc="none", color=BLACK)
        spread_out(axes, [c.values[x] for group in groups.values() for c in scored(group, x)])
        axes.margins(x=0.1)
        score_axis(axes)
        axes.set(xlabel=_AXES[x], ylabel=_AXES[y])

    shown = {x: [name for name, group in groups.items() if scored(group, x)] for x in MEASURES}
    panels: list[Panel] = [
        partial(panel, x=x, y=y) for x in MEASURES if shown[x] for y in ("f1", "roc_auc")
    ]
    return picture(panels, [name for names in shown.values() for name in names])


def history(findings: Findings) -> str | None:
    rows, metric = _scored(findings).sort_values("trial"), findings.metric

    def panel(axes: Axes) -> None:
        best = rows[metric].where(rows["state"] == "complete").cummax().ffill()
        axes.step(rows["trial"], best, where="post", color=GREY, linewidth=1)
        _scatter(axes, rows, "trial", metric)

    is_search = findings.job == "search"
    return picture([panel] if is_search else [], _samplers(rows), wide=True)


def settings(findings: Findings) -> str | None:
    rows, varied = _scored(findings), varied_settings(findings)

    def panel(axes: Axes, name: str) -> None:
        own = rows.dropna(subset=name)
        _scatter(axes, own, name, findings.metric)
        found = Association.of(list(own[name]), list(own[findings.metric]))
        axes.set_title(f"ρ = {found.rho:+.2f}, {p_value(found)}" if found else "few trials")

    having = rows[rows[varied].notna().any(axis=1)]
    return picture([partial(panel, name=name) for name in varied], _samplers(having))


def varied_settings(findings: Findings) -> list[str]:
    rows = _scored(findings)
    return [name for name in SETTINGS if findings.job == "search" and rows[name].nunique() > 1]


def _scored(findings: Findings) -> pd.DataFrame:
    rows = findings.table.dropna(subset=findings.metric)
    params = pd.DataFrame(list(rows["params"]), rows.index).reindex(columns=list(SETTINGS))
    return rows.join(params)


def _samplers(rows: pd.DataFrame) -> list[str]:
    return [name for name in SAMPLERS if name in set(rows["sampler"])]


def _scatters(findings: Findings, pairs: list[tuple[str, str]]) -> str | None:
    rows = _scored(findings)
    return picture([partial(_scatter, rows=rows, x=x, y=y) for x, y in pairs], _samplers(rows))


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
