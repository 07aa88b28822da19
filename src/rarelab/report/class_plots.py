"""Plots of a model of several classes."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from rarelab.columns.rows import Rows
from rarelab.evaluation.intervals import Tested
from rarelab.measures.curve import Curve
from rarelab.report.drawing import BLUE, GREY, RED, Panel, Plot, key_entry, picture, wrapped
from rarelab.report.model_plots import reliability
from rarelab.samplers.view import evenly_spaced

_CURVE_POINTS = 300
# Beyond so many classes, the curves share one panel: drawing one for each would take seconds.
_MOST_PANELS = 8


def curves(rows: Rows, tested: Tested, names: list[str]) -> Plot:
    """Draw each rare class's precision against its recall, and the calibration of them all."""
    rare = {code: of_class for code, of_class in tested.by_class.items() if code}

    def precision_recall(axes: Axes, codes: list[int]) -> None:
        for code in codes:
            curve = Curve.of(np.int8(1) * (rows.y == code), rare[code].probability, rows.weights)
            points = evenly_spaced(np.column_stack([curve.recall, curve.precision]), _CURVE_POINTS)
            axes.plot(*points.T, color=BLUE, alpha=1 if len(codes) == 1 else 0.35)
            axes.plot(rare[code].scores["recall"], rare[code].scores["precision"], "o", color=RED)
        title = wrapped(names[codes[0]], 72)[:28] if len(codes) == 1 else "Each rare class"
        axes.set(title=title, xlabel="recall", ylabel="precision", xlim=(0, 1.03), ylim=(0, 1.03))

    def calibration(axes: Axes) -> None:
        is_class = np.hstack([rows.y == code for code in rare]).astype(np.int8)
        weights = None if rows.weights is None else np.tile(rows.weights, len(rare))
        probability = np.hstack([of_class.probability for of_class in rare.values()])
        pooled = Rows(probability[:, None], is_class, weights)
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.7)
        axes.plot(*reliability(pooled, probability), ".-", color=BLUE)
        axes.set(title="Calibration", xlabel="mean probability", ylabel="rate of that class")

    groups = [[code] for code in rare] if len(rare) <= _MOST_PANELS else [list(rare)]
    panels: list[Panel] = [partial(precision_recall, codes=codes) for codes in groups]
    return Plot(picture([*panels, calibration]), [key_entry("as the model predicts", RED, "o")])
