"""The look that all plots share, and turning panels into pictures."""

import base64
import io
import math
import textwrap
import warnings
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from rarelab.samplers.table import SAMPLERS
from rarelab.wording import percent

Panel = Callable[[Axes], None]

# Okabe and Ito's palette, which colour-blind readers can tell apart. Shapes differ as well.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY, BLACK = "#56B4E9", "#CC79A7", "#999999", "#000000"
_COLOURS = [BLACK, BLUE, RED, GREEN, SKY, GREY, ORANGE, PINK]
VERDICT_COLOURS = {
    "baseline": BLACK,
    "helps": GREEN,
    "no detectable difference": BLUE,
    "hurts": RED,
}
_MARKERS = dict(zip("osD^vPX*<>p", "●■◆▲▼✚✖★◀▶⬟", strict=True))
# How the key writes each of Matplotlib's markers and line styles.
_GLYPHS = _MARKERS | {".": "•", "x": "✕", "+": "+", "ring": "◯", "|": "┃"}
_GLYPHS |= {"-": "━━", "--": "╍╍", "-.": "━•", ":": "•••"}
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
}
# In inches. Even a wide panel can be read on a phone, where the page puts one below the other.
_NARROW, _WIDE, _HEIGHT = 2.8, 4.2, 2.7
_LABEL_WIDTH, _LONGEST_LABEL = 24, 72


@dataclass(frozen=True)
class Plot:
    """Panels as SVG data URIs, and their key, of labels with a colour and a glyph.

    The page sets the key as text above the panels, where it cannot be taken for data.
    """

    panels: list[str] = field(default_factory=list)
    key: list[tuple[str, str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class ErrorBar:
    """One estimate of a plot of intervals."""

    label: str
    value: float
    low: float
    high: float
    colour: str


def picture(
    panels: list[Panel],
    indent: float = 0.75,
    wide: bool = False,
    size: tuple[float, float] | None = None,
    title_lines: int = 1,
) -> list[str]:
    """Draw each panel as an SVG data URI. `indent` is the room on its left, in inches."""
    (width, height), pictures = size or (_WIDE if wide else _NARROW, _HEIGHT), []
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for panel in panels:
            figure = Figure(figsize=(width, height))
            # Fixed margins: an automatic layout would draw every figure three times.
            left, bottom = indent / width, 0.5 / height
            top = (0.2 + 0.18 * title_lines) / height
            panel(figure.add_axes((left, bottom, 1 - left - 0.15 / width, 1 - top - bottom)))
            figure.savefig(drawn := io.BytesIO(), format="svg", metadata={"Date": None})
            pictures.append(
                "data:image/svg+xml;base64," + base64.b64encode(drawn.getvalue()).decode()
            )
    return pictures


def key_entry(label: str, colour: str, style: str) -> tuple[str, str, str]:
    """Make an entry of a key. `style` is a marker or a line style of Matplotlib's, or "ring"."""
    return label, colour, _GLYPHS[style]


def sampler_key(samplers: Iterable[str]) -> list[tuple[str, str, str]]:
    shown = set(samplers)
    in_order = [name for name in SAMPLERS if name in shown] + sorted(shown - set(SAMPLERS))
    return [key_entry(name, *look(name).values()) for name in in_order]


def verdict_key(verdicts: Iterable[str]) -> list[tuple[str, str, str]]:
    shown = set(verdicts)
    return [
        key_entry(name, colour, "o") for name, colour in VERDICT_COLOURS.items() if name in shown
    ]


def look(sampler: str) -> dict[str, Any]:
    place = (
        list(SAMPLERS).index(sampler)
        if sampler in SAMPLERS
        else len(SAMPLERS) + zlib.crc32(sampler.encode()) % 70
    )
    return {"color": _COLOURS[place % len(_COLOURS)], "marker": [*_MARKERS][place % len(_MARKERS)]}


def spread_out(axes: Axes, values: list[float]) -> None:
    """Make the x axis logarithmic if that spreads the points better. Zero keeps a place on it."""
    positive = [value for value in values if value > 0]
    is_wide = positive and max(positive) > 4 * min(positive)
    if is_wide and _spread(np.log(positive)) >= _spread(np.array(positive)):
        high = math.floor(math.log10(max(positive)))
        low = max(math.floor(math.log10(min(positive))), high - 9, min(high - 1, -6))
        step = math.ceil((high - low + 1) / 3)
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


def _spread(places: np.ndarray) -> float:
    """Return the share of an axis that the middle half of the points takes up."""
    return float(np.ptp(np.quantile(places, [0.25, 0.75])) / np.ptp(places))


def percent_axis(axes: Axes) -> None:
    """Write the shares on the x axis as percentages."""
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: percent(share)))
    axes.xaxis.set_minor_locator(NullLocator())


def usual_range(values: Iterable[float]) -> tuple[float, float]:
    """Return the range of the values, without any low ones that would squeeze the rest."""
    ordered = np.sort(list(values))
    first, third = np.quantile(ordered, [0.25, 0.75], method="nearest")
    low, high = ordered[ordered >= first - 3 * (third - first)][0], ordered[-1]
    if len(ordered) < 5 or high - ordered[0] < max(2 * (high - low), 0.02):
        return ordered[0], high
    return low, high


def score_axis(axes: Axes, scores: pd.Series) -> pd.Series:
    """Scale the y axis to the scores, and return the heights at which to draw them.

    Scores far below the rest go into a grey strip at the bottom, whose tick says so.
    """
    low, high = usual_range(scores)
    margin = max((high - low) / 10, 0.003)  # the fourth digit is not worth magnifying
    floor = low - margin
    ticks = np.round(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(floor, high + margin), 6)
    digits = math.ceil(-math.log10(ticks[1] - ticks[0]) - 1e-6)
    labels = {
        tick: f"{tick:z.{digits}f}"
        for tick in ticks
        if max(floor, 0) <= tick <= min(high + margin, 1)
    }
    strip = (high + margin - floor) / 7 if scores.min() < floor else 0
    if strip:
        axes.axhspan(floor - strip, floor, color=GREY, alpha=0.25, linewidth=0)
        labels[floor - strip / 2] = "lower"
    axes.set_yticks(list(labels), list(labels.values()))
    axes.set_ylim(floor - strip, high + margin)
    return scores.mask(scores < floor, floor - strip / 2)


def interval_plot(
    rows: list[ErrorBar], title: str, reference: float | None = None, as_percent: bool = False
) -> list[str]:
    """Draw each estimate with its interval on a line of its own, so that no labels overprint.

    With a `reference`, an estimate far below the rest is written out at the edge instead.
    """
    least = usual_range([row.value for row in rows])[0] if reference is not None else -np.inf

    def panel(axes: Axes, places: np.ndarray) -> None:
        for place, row in zip(places, rows, strict=True):
            if row.value >= least:
                axes.hlines(place, row.low, row.high, color=row.colour)
                axes.plot(row.value, place, "o", color=row.colour, ms=5)
            else:
                edge, text = axes.get_yaxis_transform(), f"← {row.value:+.3f}"
                axes.text(0.01, place, text, color=row.colour, va="center", transform=edge)
        if reference is not None:
            axes.axvline(reference, color=BLACK, linewidth=0.8)
        axes.set_xlabel(title)
        axes.grid(axis="y", color="#EEEEEE")
        axes.set_axisbelow(True)
        if as_percent:
            percent_axis(axes)

    return labelled_rows([row.label for row in rows], panel)


def bar_plot(shares: dict[str, float], title: str, colour: str) -> list[str]:
    """Draw each share as a bar, from the top down."""

    def panel(axes: Axes, places: np.ndarray) -> None:
        axes.barh(places, list(shares.values()), color=colour)
        axes.set_xlabel(title)
        percent_axis(axes)

    return labelled_rows(list(shares), panel) if shares else []


def labelled_rows(names: list[str], draw: Callable[[Axes, np.ndarray], None]) -> list[str]:
    """Make a picture with a row for each name. `draw` gets the heights of the rows' middles."""
    labels = [wrapped(name) for name in names]
    heights = np.array([label.count("\n") * 0.75 + 1 for label in labels])
    places = heights / 2 - np.cumsum(heights)

    def panel(axes: Axes) -> None:
        axes.locator_params("x", nbins=4)
        draw(axes, places)
        axes.set_yticks(places, labels)
        axes.set_ylim(-heights.sum() - 0.2, 0.2)

    indent = 0.3 + 0.074 * max(len(line) for label in labels for line in label.splitlines() or [""])
    return picture([panel], indent, size=(_WIDE, 0.95 + 0.21 * heights.sum()))


def _tick(value: float) -> str:
    if 0 < value < 0.001:
        return np.format_float_scientific(value, 3, trim="-", exp_digits=1)
    return EngFormatter(sep="").format_eng(value) if value >= 10_000 else f"{value:,.6g}"


def wrapped(name: str, width: int = _LABEL_WIDTH) -> str:
    """Break a name into short lines. Of a very long one, the middle is left out."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    if len(text) > _LONGEST_LABEL:
        text = f"{text[: _LONGEST_LABEL - _LABEL_WIDTH]}…{text[1 - _LABEL_WIDTH :]}"
    return textwrap.fill(text, width)
