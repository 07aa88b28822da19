"""Plots of what the sampler kept, and of how the model does on the test rows."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from rarelab.data.rows import Rows
from rarelab.evaluation.diagnostics import SHOWN_COLUMNS, Portrait
from rarelab.measures.curve import Curve
from rarelab.report.drawing import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    Panel,
    bars,
    picture,
    spread_out,
)
from rarelab.report.findings import Findings
from rarelab.report.tables import distinct
from rarelab.samplers.view import evenly_spaced

_LINES = {
    "winner": (BLUE, "-"),
    "baseline": (BLACK, ":"),
    "blend": (ORANGE, "--"),
    "resampled": (GREEN, "-."),
}
_POINTS = {"dropped": ("#BBBBBB", "o"), "kept": (BLUE, "."), "new": (GREEN, "+")}
_CURVE_POINTS = 600
_CALIBRATION_BINS = 6
_POSITIVES_A_BIN = 8


def kept_rows(findings: Findings) -> list[str]:
    if not (portrait := findings.portrait):
        return []
    panels: list[Panel] = [partial(_map, portrait=portrait)]
    if portrait.quotas is not None:
        panels.append(partial(_quotas, portrait=portrait))
    return picture(panels, wide=True)


def columns(findings: Findings, what: str) -> list[str]:
    """`what` is "shift" or "importance"."""
    values, label, colour = findings.importance, "share of the scores' movement", BLUE
    if what == "shift":
        values, label, colour = {}, "share of rows that changed bin", ORANGE
        shifts = findings.portrait.shifts if findings.portrait else np.zeros(0)
        for name, shift in zip(findings.sources, shifts, strict=False):
            values[name] = max(shift, values.get(name, 0))
    values = {name: value for name, value in values.items() if value > 0}

    def panel(axes: Axes) -> None:
        bars(axes, values, SHOWN_COLUMNS, colour)
        axes.set_xlabel(label)

    return picture([panel] if values else [], indent=1.85, wide=True)


def curves(findings: Findings) -> list[str]:
    rows, models = findings.test, distinct(findings.models)
    found = {role: Curve.of(rows.y, m.test.probability, rows.weights) for role, m in models.items()}

    def line(axes: Axes, role: str, x: np.ndarray, height: np.ndarray, **more: str) -> None:
        colour, dashes = _LINES[role]
        points = evenly_spaced(np.column_stack([x, height]), _CURVE_POINTS).T
        axes.plot(*points, color=colour, linestyle=dashes, label=role, **more)  # type: ignore[arg-type]

    def precision_recall(axes: Axes) -> None:
        for role, curve in found.items():
            line(axes, role, curve.recall, curve.precision)
        test = models["winner"].test.scores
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
            line(axes, role, *reliability(rows, model.test.probability), marker=".")
        axes.set(title="Calibration", xlabel="mean probability", ylabel="share positive")

    return picture([precision_recall, roc, calibration])


def along_threshold(findings: Findings) -> list[str]:
    """On the held-out rows that chose the threshold."""
    model, rule = findings.models["winner"], findings.settings
    rows, scores = model.held_out, model.held_out_scores
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    curve = Curve.of(rows.y, scores, weights)
    lines = {
        "precision and recall": {"precision": curve.precision, "recall": curve.recall},
        "alerts per 1,000 rows": {"": 1e3 * (curve.caught + curve.false_alarms) / weights.sum()},
    }
    if rule.cost_miss is not None:
        each = (
            np.array([[rule.cost_false_alarm, rule.cost_miss]])
            if rows.costs is None
            else rows.costs
        )
        costly = Curve.of(rows.y, scores, weights * np.where(rows.y, each[:, 1], each[:, 0]))
        total = costly.false_alarms + costly.caught[-1] - costly.caught
        lines["cost per 1,000 rows"] = {"": 1e3 * total / weights.sum()}
    shown = (curve.recall <= 0.995) | (curve.threshold >= model.point.threshold / 2)
    shown = evenly_spaced(np.flatnonzero(shown & (curve.threshold > 0)), _CURVE_POINTS)

    def panel(axes: Axes, title: str) -> None:
        for (label, heights), colour in zip(lines[title].items(), (BLUE, ORANGE), strict=False):
            axes.plot(curve.threshold[shown], heights[shown], color=colour, label=label)
        axes.axvline(model.point.threshold, color=RED, linewidth=1)
        spread_out(axes, list(curve.threshold[shown]))
        axes.set(title=title, xlabel="threshold")
        if len(lines[title]) > 1:
            axes.legend()

    return picture([partial(panel, title=title) for title in lines])


def reliability(rows: Rows, probability: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bins expect equally many positives each. Bins of equal rows would all lie near zero."""
    order = np.argsort(probability)
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights[order]
    expected = np.cumsum(probability[order] * weights + 1e-12)
    count = np.clip(rows.y.sum() // _POSITIVES_A_BIN, 2, _CALIBRATION_BINS)
    bins = np.minimum(count * expected / expected[-1], count - 1).astype(int)
    sizes = np.bincount(bins, weights)
    means = [
        np.bincount(bins, v[order] * weights)[sizes > 0] / sizes[sizes > 0]
        for v in (probability, rows.y)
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
        bbox_to_anchor=(-0.02, 0.96),
        labelspacing=0.1,
        ncols=2,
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
