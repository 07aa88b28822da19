"""Plots of registered models on new rows."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from rarelab.evaluation.monitoring import Evaluation
from rarelab.measures.curve import TITLES, Curve
from rarelab.report.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    ErrorBar,
    Plot,
    interval_plot,
    key_entry,
    picture,
)
from rarelab.report.model_plots import reliability
from rarelab.samplers.view import evenly_spaced

_CURVE_POINTS = 600


def curves(evaluation: Evaluation) -> Plot:
    if not evaluation.has_both_classes:
        return Plot()
    colours = _colours(evaluation)

    def precision_recall(axes: Axes) -> None:
        for model in evaluation.models:
            curve = Curve.of(evaluation.rows.y, model.probability, evaluation.rows.weights)
            points = evenly_spaced(np.column_stack([curve.recall, curve.precision]), _CURVE_POINTS)
            axes.plot(*points.T, color=colours[model.label])
        axes.set(title="Precision and recall", xlabel="recall", ylabel="precision", ylim=(0, 1.03))

    def calibration(axes: Axes) -> None:
        for model in evaluation.models:
            axes.plot(
                *reliability(evaluation.rows, model.probability), ".-", color=colours[model.label]
            )
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.7)
        axes.set(title="Calibration", xlabel="mean probability", ylabel="rate of positives")

    key = [key_entry(label, colour, "-") for label, colour in colours.items()]
    return Plot(picture([precision_recall, calibration], wide=True), key)


def segments(evaluation: Evaluation) -> Plot:
    """Draw each segment's score and alert rate with their intervals, a line for each model."""
    if (table := evaluation.segments) is None:
        return Plot()
    colours = _colours(evaluation)

    def intervals(value: str, low: str, high: str) -> list[ErrorBar]:
        rows = table.dropna(subset=value)
        rows = rows[rows[high] - rows[low] < 1]  # the others have too few positives
        names = rows["segment"].mask(rows["segment"].duplicated(), "")
        fields = names, rows[value], rows[low], rows[high], rows["model"].map(colours)
        return [ErrorBar(*row) for row in zip(*fields, strict=True)]

    panels = []
    if evaluation.metric in table:
        panels += interval_plot(
            intervals(evaluation.metric, "low", "high"), TITLES[evaluation.metric]
        )
    flagged = intervals("alert_rate", "alert_rate_low", "alert_rate_high")
    panels += interval_plot(flagged, "rows flagged", as_percent=True)
    key = [key_entry(label, colour, "o") for label, colour in colours.items()]
    return Plot(panels, key if len(key) > 1 else [])


def _colours(evaluation: Evaluation) -> dict[str, str]:
    return dict(
        zip((model.label for model in evaluation.models), cycle((BLUE, ORANGE, GREEN, PINK)))
    )
