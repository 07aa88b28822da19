"""Plots of what the sampler kept, and of how the model does on the test rows."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rarelab.columns.rows import Rows
from rarelab.evaluation.diagnostics import SHOWN_COLUMNS, ResamplingPlotData
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.operating_points import Savings, operating_points
from rarelab.measures.curve import Curve
from rarelab.report.drawing import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    Panel,
    Plot,
    bar_plot,
    key_entry,
    labelled_rows,
    percent_axis,
    picture,
)
from rarelab.report.findings import Findings
from rarelab.report.tables import ROLES, distinct
from rarelab.runtime.predictor import decision_scores
from rarelab.runtime.recipe import Recipe
from rarelab.samplers.view import evenly_spaced
from rarelab.settings import ThresholdSettings

_LINES = {
    "winner": (BLUE, "-"),
    "baseline": (BLACK, ":"),
    "single": (ORANGE, "--"),  # the winner is one of these two, so only the other is drawn
    "blend": (ORANGE, "--"),
    "resampled": (GREEN, "-."),
}
_LIGHT_GREY = "#BBBBBB"
_POINTS = {"dropped": (_LIGHT_GREY, "o"), "kept": (BLUE, "."), "new": (GREEN, "+")}
_CURVE_POINTS, _ALERT_RATES = 600, 60
_CALIBRATION_BINS = 6
_POSITIVES_A_BIN = 8


def kept_rows(findings: Findings) -> Plot:
    if not (resampling := findings.resampling):
        return Plot()
    key = [key_entry(name, *_look_of(name)) for name in resampling.points]
    return Plot(picture([partial(_map, resampling=resampling)], wide=True), key)


def quotas(findings: Findings) -> Plot:
    """Draw how many rows of each cluster CSSMC kept."""
    resampling = findings.resampling
    if (
        not resampling
        or (sizes := resampling.cluster_sizes) is None
        or (kept := resampling.quotas) is None
    ):
        return Plot()

    def panel(axes: Axes) -> None:
        order, places = np.argsort(-sizes), np.arange(1, len(sizes) + 1)
        axes.bar(places, sizes[order], color=_LIGHT_GREY)
        axes.bar(places, kept[order], width=0.5, color=BLUE)
        axes.locator_params("x", integer=True)
        axes.set(xlabel="clusters, largest first", ylabel="rows")

    key = [key_entry("before", _LIGHT_GREY, "s"), key_entry("kept", BLUE, "s")]
    return Plot(picture([panel], wide=True), key)


def shifts(findings: Findings) -> Plot:
    """Draw the columns that resampling changed most. A date or a text counts by its worst part."""
    values: dict[str, float] = {}
    distances = findings.resampling.shifts if findings.resampling else np.zeros(0)
    for name, shift in zip(findings.sources, distances, strict=False):
        values[name] = max(shift, values.get(name, 0))
    return _column_bars(values, "shift", ORANGE)


def importances(findings: Findings) -> Plot:
    """Draw the columns' importances. In a log, each has that of its history features added."""
    recipe, own = Recipe.of_model(findings.models["winner"].predictor.model), findings.importance
    if not recipe:
        return _column_bars(own, "importance", BLUE)
    origins = recipe.origins
    totals = pd.Series(own).groupby(lambda name: origins.get(name, name)).sum()
    totals = totals[totals > 0].nlargest(SHOWN_COLUMNS)

    def panel(axes: Axes, places: np.ndarray) -> None:
        axes.barh(places, totals, color=ORANGE)
        axes.barh(places, [own.get(name, 0) for name in totals.index], color=BLUE)
        axes.set_xlabel("importance")
        percent_axis(axes)

    features = {name: share for name, share in own.items() if name in origins}
    panels = labelled_rows(list(totals.index), panel) if len(totals) else []
    panels += _column_bars(features, "importance of history features", ORANGE).panels
    key = [
        key_entry("the column itself", BLUE, "s"),
        key_entry("history features made of it", ORANGE, "s"),
    ]
    return Plot(panels, key)


def _column_bars(values: dict[str, float], label: str, colour: str) -> Plot:
    largest = sorted(values, key=lambda name: -values[name])[:SHOWN_COLUMNS]
    return Plot(
        bar_plot({name: values[name] for name in largest if values[name] > 0}, label, colour)
    )


def curves(findings: Findings) -> Plot:
    rows, models = findings.test, distinct(findings.models)
    by_role = {
        role: Curve.of(rows.y, m.test.probability, rows.weights) for role, m in models.items()
    }

    def line(axes: Axes, role: str, x: np.ndarray, height: np.ndarray, marker: str = "") -> None:
        colour, dashes = _LINES[role]
        points = evenly_spaced(np.column_stack([x, height]), _CURVE_POINTS).T
        axes.plot(*points, color=colour, linestyle=dashes, marker=marker)

    def precision_recall(axes: Axes) -> None:
        for role, curve in by_role.items():
            line(axes, role, curve.recall, curve.precision)
        test = models["winner"].test.scores
        axes.plot(test["recall"], test["precision"], "o", color=RED)
        axes.set(title="Precision and recall", xlabel="recall", ylabel="precision", ylim=(0, 1.03))

    def roc(axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
        for role, curve in by_role.items():
            alarms = curve.false_alarms / curve.false_alarms[-1]
            line(axes, role, np.append(0, alarms), np.append(0, curve.recall))
        axes.set(title="ROC", xlabel="false-positive rate", ylabel="recall")

    def calibration(axes: Axes) -> None:
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.7)
        for role, model in models.items():
            line(axes, role, *reliability(rows, model.test.probability), marker=".")
        axes.set(title="Calibration", xlabel="mean probability", ylabel="rate of positives")

    key = [key_entry(ROLES[role].lower(), *_LINES[role]) for role in models]
    key.append(key_entry("the winner at its threshold", RED, "o"))
    return Plot(picture([precision_recall, roc, calibration]), key)


def along_alert_rate(findings: Findings) -> Plot:
    """Draw what flagging more or fewer rows gives, on the held-out rows that set the threshold."""
    model = findings.models["winner"]
    chosen = model.point.alert_rate
    rates = np.geomspace(min(0.001, chosen / 2 or 1), min(max(0.3, 2 * chosen), 1), _ALERT_RATES)
    points = operating_points(
        model.held_out, model.held_out_probability, findings.settings, [*rates]
    )

    def panel(axes: Axes, lines: dict[str, str], label: str) -> None:
        for name, colour in lines.items():
            axes.plot(points["alert_rate"], points[name], color=colour)
        if chosen:
            axes.axvline(chosen, color=RED, linewidth=1)
        axes.set(xscale="log", xlabel="rows flagged", ylabel=label)
        percent_axis(axes)

    lines = {"precision": BLUE, "recall": ORANGE}
    panels: list[Panel] = [partial(panel, lines=lines, label="precision and recall")]
    if savings := Savings.of(model.held_out, _flagged(model), findings.settings):
        panels.append(partial(_costs, model=model, savings=savings, settings=findings.settings))
    key = [key_entry(name, colour, "-") for name, colour in lines.items()]
    if savings:
        key += [key_entry("cost", GREEN, "-"), key_entry("cost of flagging nothing", GREY, ":")]
    return Plot(picture(panels, wide=True), [*key, key_entry("as the model flags", RED, "|")])


def _flagged(model: FinalModel) -> np.ndarray:
    return (
        decision_scores(model.held_out_probability, model.held_out.costs) >= model.point.threshold
    )


def _costs(axes: Axes, model: FinalModel, savings: Savings, settings: ThresholdSettings) -> None:
    """Draw the cost against the threshold. Where each row's costs decide, the model is a level."""
    rows = model.held_out
    most = min(max(0.5, 2 * model.point.alert_rate), 1)
    rates = np.geomspace(min(0.0005, model.point.alert_rate / 4 or 1), most, _ALERT_RATES)
    points = operating_points(rows, model.held_out_probability, settings, [*rates])
    per_1000 = 1_000 / rows.class_totals().sum()
    without_alerts = per_1000 * savings.cost_without_alerts
    axes.plot(points["threshold"], without_alerts - points["saved"], color=GREEN)
    axes.axhline(without_alerts, color=GREY, linestyle=":")
    if model.threshold is None:
        axes.axhline(without_alerts - per_1000 * savings.saved, color=RED, linewidth=1)
    else:
        axes.axvline(model.threshold, color=RED, linewidth=1)
    axes.set(xlabel="threshold", ylabel="cost per 1,000 rows", ylim=(0, 1.5 * without_alerts or 1))
    axes.set_xscale("log")
    percent_axis(axes)


def reliability(rows: Rows, probability: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each bin's mean probability and rate of positives.

    The bins expect equally many positives. Bins of equally many rows would all lie near zero.
    """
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


def _look_of(points: str) -> tuple[str, str]:
    """Return the colour and the marker of a group of points, such as "dropped negatives"."""
    if points in ("positives", "kept positives"):
        return RED, "x"
    return _POINTS.get(points.split()[0], (GREY, "."))


def _map(axes: Axes, resampling: ResamplingPlotData) -> None:
    for name, points in sorted(resampling.points.items(), key=lambda item: "positives" in item[0]):
        colour, marker = _look_of(name)
        axes.plot(*points.T, marker, color=colour, ms=3.5, alpha=0.7)
    axes.set(xlabel="first principal component", ylabel="second component")
