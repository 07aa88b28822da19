"""The look that all plots share, and turning panels into pictures."""

import base64
import io
import math
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from rarelab.samplers.table import SAMPLERS

Panel = Callable[[Axes], None]

# Okabe and Ito's palette, which colour-blind readers can tell apart. Shapes differ as well.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY, BLACK = "#56B4E9", "#CC79A7", "#999999", "#000000"
_COLOURS = [BLACK, BLUE, RED, GREEN, SKY, GREY, ORANGE, PINK]
_MARKERS = dict(zip("osD^vPX*<>p", "●■◆▲▼✚✖★◀▶⬟", strict=True))
_STYLE: Any = {
    "svg.fonttype": "none",  # the browser's fonts then draw any script
    "text.parse_math": False,
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
}
# In inches. Even a wide panel can be read on a phone, where the page puts one below the other.
_NARROW, _WIDE, _HEIGHT = 2.8, 4.2, 2.7


def picture(
    panels: list[Panel],
    indent: float = 0.75,
    wide: bool = False,
    size: tuple[float, float] | None = None,
) -> list[str]:
    """Draw each panel as an SVG data URI. `indent` is the room on its left, in inches."""
    (width, height), pictures = size or (_WIDE if wide else _NARROW, _HEIGHT), []
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for panel in panels:
            figure = Figure(figsize=(width, height))
            # Fixed margins: an automatic layout would draw every figure three times.
            left, bottom = indent / width, 0.5 / height
            panel(
                figure.add_axes((left, bottom, 1 - left - 0.15 / width, 1 - 0.38 / height - bottom))
            )
            figure.savefig(drawn := io.BytesIO(), format="svg", metadata={"Date": None})
            pictures.append(
                "data:image/svg+xml;base64," + base64.b64encode(drawn.getvalue()).decode()
            )
    return pictures


def legend(samplers: list[str]) -> list[tuple[str, str, str]]:
    """Each sampler's name, colour and glyph, for the page to set as text."""
    return [(name, look(name)["color"], _MARKERS[look(name)["marker"]]) for name in samplers]


def look(sampler: str) -> dict[str, Any]:
    place = list(SAMPLERS).index(sampler)
    return {"color": _COLOURS[place % len(_COLOURS)], "marker": [*_MARKERS][place % len(_MARKERS)]}


def spread_out(axes: Axes, values: list[float], log_from: float = 30) -> None:
    """Make the x axis logarithmic if the values span that factor. Zero keeps a place on it."""
    positive = [value for value in values if value > 0]
    if positive and max(positive) > log_from * min(positive):
        high = math.floor(math.log10(max(positive)))
        low = max(math.floor(math.log10(min(positive))), high - 9, min(high - 1, -6))
        step = math.ceil((high - low + 1) / 4)
        ticks = [10.0**power for power in range(high, low - 1, -step)]
        if max(positive) < 100 * min(positive):  # powers of ten alone would be too few
            ticks = [m * 10.0**power for power in range(high - 2, high + 1) for m in (1, 3)]
        if min(values) < 10.0**low:
            axes.set_xscale("symlog", linthresh=10.0**low, linscale=step)
            ticks.append(0)
        else:
            axes.set_xscale("log")
        axes.xaxis.set_major_locator(FixedLocator(ticks))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.locator_params("x", nbins=3)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))


def score_axis(axes: Axes) -> None:
    """A y axis with ticks from 0 to 1 only, which does not magnify the fourth digit."""
    low, high = axes.dataLim.intervaly
    margin = max((high - low) / 10, 0.003)
    axes.set_ylim(low - margin, high + margin)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(*axes.get_ylim())
    axes.yaxis.set_major_locator(FixedLocator([tick for tick in ticks if 0 <= round(tick, 6) <= 1]))


def _tick(value: float) -> str:
    if 0 < value < 0.001:
        return np.format_float_scientific(value, 3, trim="-", exp_digits=1)
    return EngFormatter(sep="").format_eng(value) if value >= 10_000 else f"{value:,.6g}"


def bars(axes: Axes, values: dict[str, float], most: int, colour: str) -> None:
    top = sorted(values, key=values.__getitem__)[-most:]
    axes.barh(range(len(top)), [values[name] for name in top], color=colour)
    axes.set_yticks(range(len(top)), [_label(name) for name in top])
    axes.set_ylim(len(top) - max(len(top), 4) - 0.6, len(top) - 0.4)
    axes.locator_params("x", nbins=4)


def _label(name: str, most: int = 22) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    return text if len(text) <= most else f"{text[: most - 8]}…{text[-7:]}"
