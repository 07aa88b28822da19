"""Plots of a backtest's scores over time."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from rarelab.backtesting.conclusions import Backtest
from rarelab.backtesting.results import FROZEN, RETRAINED, STAND_IN
from rarelab.evaluation.top_k import TOP_K
from rarelab.report.backtest_answer import TITLES
from rarelab.report.drawing import BLACK, BLUE, GREEN, GREY, ORANGE, Plot, key_entry, picture
from rarelab.wording import ANY_DIFFERENCE, amount, percent

_LOOKS = {FROZEN: (BLUE, "o"), STAND_IN: (GREEN, "D"), RETRAINED: (ORANGE, "s")}
_MOST_TICKS, _MOST_MARKED_PERIODS = 3, 30


def scores(backtest: Backtest) -> Plot:
    """Draw each model's PR-AUC, and the gain of retraining, with their intervals."""

    def pr_auc(axes: Axes) -> None:
        _lines(backtest, "pr_auc", "PR-AUC", axes)
        for model in backtest.models:
            low, high = (_values(backtest, model, f"pr_auc_{end}") for end in ("low", "high"))
            low[high - low >= 1] = np.nan  # too few positives for an interval
            places = np.arange(len(low)) + (0.05 if model == RETRAINED else -0.05)
            axes.vlines(places, low, high, _LOOKS[model][0], alpha=0.45)

    def gain(axes: Axes) -> None:
        for period in backtest.results:
            if difference := period.difference:
                axes.plot(period.number, difference.mean, "o", color=BLACK, ms=4)
                if (ends := (difference.low, difference.high)) != ANY_DIFFERENCE:
                    axes.vlines(period.number, *ends, BLACK, alpha=0.45)
        axes.axhline(0, color=GREY, linewidth=0.8)
        _time_axis(backtest, axes, f"Retrained less {TITLES[backtest.reference]}")

    if not _has(backtest, "pr_auc"):
        return Plot()
    return Plot(picture([pr_auc, gain] if backtest.gain else [pr_auc], wide=True), _key(backtest))


def alerts(backtest: Backtest) -> Plot:
    """Draw what each model's threshold gives."""
    titles = {"alert_rate": "Rows flagged", "precision": "Precision", "recall": "Recall"}
    titles |= {TOP_K: f"Precision in each day's top {backtest.top_k}", "saved": "Money saved"}
    panels = [
        partial(_lines, backtest, *pair) for pair in titles.items() if _has(backtest, pair[0])
    ]
    return Plot(picture([*panels], wide=True), _key(backtest))


def _has(backtest: Backtest, name: str) -> bool:
    return any(name in scores for period in backtest.results for scores in period.scores.values())


def _values(backtest: Backtest, model: str, name: str) -> np.ndarray:
    return np.array([p.scores.get(model, {}).get(name, np.nan) for p in backtest.results])


def _lines(backtest: Backtest, name: str, title: str, axes: Axes) -> None:
    size = 4 if len(backtest.results) <= _MOST_MARKED_PERIODS else 2
    for model in backtest.models:
        colour, marker = _LOOKS[model]
        axes.plot(_values(backtest, model, name), color=colour, marker=marker, ms=size, lw=1.2)
    axes.update_datalim([(0, 0)])
    if written := {"alert_rate": percent, "saved": amount}.get(name):
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: written(value)))
    _time_axis(backtest, axes, title)


def _time_axis(backtest: Backtest, axes: Axes, title: str) -> None:
    count, when = len(backtest.results), backtest.periods.clock.time_in_words
    ticked = backtest.results[:: -(-count // _MOST_TICKS)]
    axes.set_xticks([p.number for p in ticked], [when(p.ticks.start) for p in ticked])
    axes.set(title=title, xlabel="start of the period", xlim=(-0.5, count - 0.5))


def _key(backtest: Backtest) -> list[tuple[str, str, str]]:
    return [key_entry(TITLES[model], *_LOOKS[model]) for model in backtest.models]
