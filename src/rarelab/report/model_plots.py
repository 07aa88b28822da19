"""Plots of what the sampler kept, and of how the model does on the test rows."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from rarelab.model.curve import Curve
from rarelab.model.insight import SHOWN_COLUMNS, Portrait
from rarelab.report.drawing import BLACK, BLUE, GREEN, GREY, ORANGE, RED, Panel, bars, picture
from rarelab.report.findings import Findings
from rarelab.report.tables import ROLES, distinct
from rarelab.runtime.features import sources
from rarelab.samplers.view import evenly_spaced

_LINES = {"winner": (BLUE, "-"), "baseline": (BLACK, ":"), "blend": (ORANGE, "--")}
_POINTS = {"dropped": ("#BBBBBB", "o"), "kept": (BLUE, "."), "new": (GREEN, "+")}
_CURVE_POINTS = 600
_CALIBRATION_BINS = 6
_POSITIVES_A_BIN = 8


def kept_rows(findings: Findings) -> str | None:
    if not (portrait := findings.portrait):
        return None
    panels: list[Panel] = [partial(_map, portrait=portrait)]
    if portrait.quotas is not None:
        panels.append(partial(_quotas, portrait=portrait))
    return picture(panels, wide=True)


def columns(findings: Findings, what: str) -> str | None:
    """`what` is "shift" or "importance"."""
    values, label, colour = findings.importance, "fall in PR-AUC when the column is shuffled", BLUE
    if what == "shift":
        values, label, colour = {}, "share of rows that changed decile or level", ORANGE
        shifts = findings.portrait.shifts if findings.portrait else np.zeros(0)
        for column, shift in zip(sources(findings.data.schema.columns), shifts, strict=False):
            values[column["name"]] = max(shift, values.get(column["name"], 0))
    values = {name: value for name, value in values.items() if value > 0}

    def panel(axes: Axes) -> None:
        bars(axes, values, SHOWN_COLUMNS, colour)
        axes.set_xlabel(label)

    return picture([panel] if values else [], indent=2.0, wide=True)


def curves(findings: Findings) -> str | None:
    y, models = findings.data.test.y, distinct(findings.models)
    found = {role: Curve.of(y, model.probability) for role, model in models.items()}

    def line(axes: Axes, role: str, x: np.ndarray, height: np.ndarray, **more: str) -> None:
        colour, dashes = _LINES[role]
        points = evenly_spaced(np.column_stack([x, height]), _CURVE_POINTS).T
        axes.plot(*points, color=colour, linestyle=dashes, label=ROLES[role], **more)  # type: ignore[arg-type]

    def precision_recall(axes: Axes) -> None:
        for role, curve in found.items():
            line(axes, role, curve.recall, curve.precision)
        test = models["winner"].test
        axes.plot(test["recall"], test["precision"], "o", color=RED, label="threshold")
        axes.set(title="Precision and recall", xlabel="recall", ylabel="precision", ylim=(0, 1.03))

    def roc(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
        for role, curve in found.items():
            alarms = curve.false_alarms / curve.false_alarms[-1]
            line(axes, role, np.append(0, alarms), np.append(0, curve.recall))
        axes.plot([], [], "o", color=RED, label="threshold")
        axes.legend(loc="lower right")
        axes.set(title="ROC", xlabel="false-positive rate", ylabel="recall")

    def calibration(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
        for role, model in models.items():
            line(axes, role, *_reliability(y, model.probability), marker=".")
        axes.set(title="Calibration", xlabel="mean probability", ylabel="share positive")

    return picture([precision_recall, roc, calibration])


def _reliability(y: np.ndarray, probability: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bins expect equally many positives each. Bins of equal rows would all lie near zero."""
    order = np.argsort(probability)
    expected = np.cumsum(probability[order] + 1e-12)
    count = np.clip(y.sum() // _POSITIVES_A_BIN, 2, _CALIBRATION_BINS)
    bins = np.minimum(count * expected / expected[-1], count - 1).astype(int)
    rows = np.bincount(bins)
    means = [
        np.bincount(bins, values[order])[rows > 0] / rows[rows > 0] for values in (probability, y)
    ]
    return means[0], means[1]


def _map(axes: Axes, portrait: Portrait) -> None:
    for name, points in sorted(portrait.points.items(), key=lambda item: "positives" in item[0]):
        whole = (RED, "x") if "positives" in name else (GREY, ".")
        colour, marker = _POINTS.get(name.split()[0], whole)
        if name == "kept positives":
            colour, marker = whole
        axes.plot(*points.T, marker, color=colour, ms=3.5, alpha=0.7, label=name)
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(-0.02, 0.98),
        ncols=3,
        markerscale=2,
        handletextpad=0,
        columnspacing=0.8,
    )
    axes.set(xlabel="first principal component", ylabel="second component")


def _quotas(axes: Axes, portrait: Portrait) -> None:
    assert portrait.cluster_sizes is not None and portrait.quotas is not None
    order = np.argsort(-portrait.cluster_sizes)
    places = np.arange(1, len(order) + 1)
    axes.bar(places, portrait.cluster_sizes[order], color="#CCCCCC", label="all rows")
    axes.bar(places, portrait.quotas[order], width=0.5, color=BLUE, label="kept")
    axes.legend(loc="lower right", bbox_to_anchor=(1.02, 0.98), ncols=2, handlelength=1)
    axes.locator_params("x", integer=True)
    axes.set(title="Cluster quotas", xlabel="clusters, largest first")
