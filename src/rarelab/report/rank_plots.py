"""The critical-difference plot of samplers over several tables."""

import numpy as np
from matplotlib.axes import Axes

from rarelab.report.drawing import (
    BLACK,
    VERDICT_COLOURS,
    Plot,
    key_entry,
    labelled_rows,
    verdict_key,
)
from rarelab.report.ranking import TablesFindings


def critical_difference(findings: TablesFindings) -> Plot:
    """Draw each sampler's mean rank on a line of its own, and a bar beside each clique."""
    rows, cliques = findings.ranks.dropna(subset="mean_rank"), findings.ranking.cliques()
    labels, count = list(rows["label"]), len(rows)

    def panel(axes: Axes, places: np.ndarray) -> None:
        axes.hlines(places, 1, rows["mean_rank"], color="#DDDDDD", zorder=0)
        axes.scatter(rows["mean_rank"], places, 26, rows["verdict"].map(VERDICT_COLOURS))
        step = count / 25
        for number, clique in enumerate(cliques, 1):
            top, bottom = (places[labels.index(label)] for label in (clique[0], clique[-1]))
            axes.vlines(count + step * number, bottom - 0.25, top + 0.25, BLACK, linewidth=2.5)
        axes.set_xlim(1 - step, count + step * (len(cliques) + 1))
        axes.set_xticks(np.unique(np.linspace(1, count, 5).round()))
        axes.spines["bottom"].set_bounds(1, count)
        axes.set_xlabel("mean rank (1 is the best)")

    key = verdict_key(rows["verdict"])
    key.append(key_entry("not detectably different from each other", BLACK, "|"))
    return Plot(labelled_rows(labels, panel), key)
