"""Plots of how each important column moves the winner's probability."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import FuncFormatter

from rarelab.evaluation.dependence import Dependence
from rarelab.report.drawing import BLUE, Plot, picture, spread_out, wrapped
from rarelab.report.findings import Findings
from rarelab.wording import percent

_SIZE = (3.7, 2.7)
_TITLE_WIDTH, _LEVEL_WIDTH = 40, 14
_SKEWED = 10  # from this ratio of the greatest value to the median, an axis may be logarithmic
_REAL_DAYS = (-170_000, 190_000)  # about the years 1500 to 2500
_CONSTRAINTS = {1: " (may only rise)", -1: " (may only fall)"}


def dependence(findings: Findings) -> Plot:
    """Draw a panel for each column. All have the same scale, so that their sizes compare."""
    members = findings.models["winner"].predictor.model.members
    curves = [dependence.mean_probability(members) for dependence in findings.dependence]
    highest, panels = 1.08 * max((curve.max() for curve in curves), default=1), []
    for dependence, curve in zip(findings.dependence, curves, strict=True):
        is_category = dependence.column["kind"] == "category"
        draw = partial(
            _levels if is_category else _line, dependence=dependence, curve=curve, highest=highest
        )
        panels += picture([draw], 1.3 if is_category else 0.8, size=_SIZE, title_lines=2)
    return Plot(panels)


def _line(axes: Axes, dependence: Dependence, curve: np.ndarray, highest: float) -> None:
    values = np.array(dependence.values)
    if dependence.column["kind"] == "date":
        _dates(axes, values, curve)
    else:
        axes.plot(values, curve, ".-", color=BLUE)
        if values.min() >= 0 and values.max() > _SKEWED * np.median(values) > 0:
            spread_out(axes, dependence.values)
        else:
            axes.locator_params("x", nbins=4)
    axes.set(ylim=(0, highest), ylabel="mean probability")
    axes.set_xlabel("seconds" if dependence.column["kind"] == "duration" else "")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: percent(share)))
    _title(axes, dependence)


def _dates(axes: Axes, days: np.ndarray, curve: np.ndarray) -> None:
    """Draw the real dates along the axis, and an open end such as 9999-12-31 as a level line."""
    is_real = (days > _REAL_DAYS[0]) & (days < _REAL_DAYS[1])
    axes.plot(days[is_real], curve[is_real], ".-", color=BLUE)  # Matplotlib counts from 1970 too
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=5))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    for day, height in zip(days[~is_real], curve[~is_real], strict=True):
        axes.axhline(height, color=BLUE, linestyle=":")
        label, edge = str(np.datetime64(round(day), "D")), axes.get_yaxis_transform()
        axes.text(0.99, height, label, color=BLUE, ha="right", va="bottom", transform=edge)


def _levels(axes: Axes, dependence: Dependence, curve: np.ndarray, highest: float) -> None:
    labels = [wrapped(level, _LEVEL_WIDTH).split("\n") for level in dependence.values]
    shown = [lines[0] + ("…" if len(lines) > 1 else "") for lines in labels]
    axes.barh(curve.argsort().argsort(), curve, color=BLUE, tick_label=shown)
    axes.set(xlim=(0, highest), xlabel="mean probability")
    axes.locator_params("x", nbins=3)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: percent(share)))
    _title(axes, dependence)


def _title(axes: Axes, dependence: Dependence) -> None:
    """Set the title from the picture's left edge, where a long name has the most room."""
    text = dependence.column["name"] + _CONSTRAINTS.get(dependence.column.get("direction", 0), "")
    axes.figure.text(0.04, axes.get_position().y1 + 0.04, wrapped(text, _TITLE_WIDTH), size=10.5)
