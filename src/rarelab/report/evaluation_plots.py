"""Plots of registered models on new rows."""

from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from rarelab.evaluation.monitoring import Evaluation
from rarelab.measures.curve import TITLES, Curve
from rarelab.report.drawing import BLUE, GREEN, GREY, ORANGE, PINK, picture
from rarelab.report.model_plots import reliability
from rarelab.samplers.view import evenly_spaced

_COLOURS = (BLUE, ORANGE, GREEN, PINK)


def curves(found: Evaluation) -> list[str]:
    models = list(zip(found.models, cycle(_COLOURS)))

    def precision_recall(axes: Axes) -> None:
        for model, colour in models:
            curve = Curve.of(found.rows.y, model.probability, found.rows.weights)
            points = evenly_spaced(np.column_stack([curve.recall, curve.precision]), 600)
            axes.plot(*points.T, color=colour, label=model.label)
        axes.legend()
        axes.set(xlabel="recall", ylabel="precision", ylim=(0, 1.03))

    def calibration(axes: Axes) -> None:
        for model, colour in models:
            axes.plot(*reliability(found.rows, model.probability), ".-", color=colour)
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.7)
        axes.set(xlabel="mean probability", ylabel="share positive")

    return picture([precision_recall, calibration] if found.has_both_classes else [], wide=True)


def segments(found: Evaluation) -> list[str]:
    if (table := found.segments) is None:
        return []

    def panel(axes: Axes, name: str) -> None:
        names = list(table["segment"].unique())
        for (label, own), colour in zip(table.groupby("model", sort=False), cycle(_COLOURS)):
            axes.plot(own[name].to_numpy(), "o", color=colour, label=label)
        ticks = evenly_spaced(np.arange(len(names)), 5 if max(map(len, names)) < 8 else 3)
        axes.set_xticks(ticks, [names[tick][:12] for tick in ticks])
        axes.set(title=TITLES.get(name, "alert rate"), xlim=(-0.5, len(names) - 0.5))
        axes.legend()

    return picture(
        [partial(panel, name=n) for n in (found.metric, "alert_rate") if n in table], wide=True
    )
