"""What the periods show together: whether retraining helps, and how the frozen model decays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from rarelab.backtesting.periods import Periods
from rarelab.backtesting.results import FROZEN, RETRAINED, STAND_IN, Period
from rarelab.evaluation.intervals import POSITIVES_FOR_AN_INTERVAL
from rarelab.evaluation.verdict import Difference
from rarelab.wording import ANY_DIFFERENCE

_REACH = stats.norm.ppf(0.975)
# A fit varies by about this part of the standard error of a score on its training positives.
_LUCK_OF_A_FIT = 0.5


@dataclass(frozen=True)
class Backtest:
    """The `results` of a `model` on a `table`. Retraining is compared with the `reference`.

    The model has learnt from `frozen_rows` rows. If it `has_classes`, each score is the mean of
    the rare ones'.
    """

    model: str
    table: str
    periods: Periods
    results: list[Period]
    reference: str
    top_k: int | None
    frozen_rows: int
    has_classes: bool = False

    @cached_property
    def gain(self) -> Difference | None:
        return gain_of_retraining(self.results, self.reference)

    @cached_property
    def decay(self) -> Difference | None:
        return decay(self.results, self.reference)

    @property
    def verdict(self) -> str:
        return self.gain.verdict if self.gain else "not measured"

    @property
    def models(self) -> list[str]:
        """The models that have scored any period."""
        scored = {model for period in self.results for model in period.scores}
        return [model for model in (FROZEN, STAND_IN, RETRAINED) if model in scored]

    def records(self) -> list[dict[str, Any]]:
        """Describe each period for the summary. Its rows are from `start` up to `end`."""
        when = self.periods.clock.time_in_words
        return [
            {
                "period": period.number + 1,
                "start": when(period.ticks.start),
                "end": when(period.ticks.stop),
                "rows": period.rows,
                "positives": period.positives,
                "training_rows": period.training_rows,
                "training_positives": period.training_positives,
                **{model: period.scores.get(model) for model in (FROZEN, RETRAINED, *self.models)},
                **(period.difference.as_metrics() if period.difference else {"difference": None}),
            }
            for period in self.results
        ]


def gain_of_retraining(periods: list[Period], reference: str) -> Difference | None:
    """Average the periods' paired differences in PR-AUC, each weighted by its positives.

    A bootstrap shows the luck of the scored rows, but not that of the training rows, which every
    period shares. The variance therefore has Nadeau and Bengio's correction, and a term for the
    reference model's own luck.
    """
    compared = [(period, period.difference) for period in periods if period.difference]
    if not compared:
        return None
    positives = np.array([period.positives for period, _ in compared])
    weights = positives / positives.sum()
    mean = float(weights @ [difference.mean for _, difference in compared])
    if positives.sum() < POSITIVES_FOR_AN_INTERVAL:
        return Difference(mean, *ANY_DIFFERENCE, len(compared))
    variance = weights**2 @ [_variance(difference) for _, difference in compared]
    training_positives = compared[0][0].training_positives
    score = weights @ [period.scores[reference]["pr_auc"] for period, _ in compared]
    variance *= 1 + positives.sum() / training_positives
    variance += _LUCK_OF_A_FIT**2 * score * (1 - score) / training_positives
    margin = float(_REACH * np.sqrt(variance))
    return Difference(mean, mean - margin, mean + margin, len(compared))


def _variance(difference: Difference) -> float:
    """Without an interval, all of a difference is taken for noise."""
    if (difference.low, difference.high) == ANY_DIFFERENCE:
        return difference.mean**2
    return float(((difference.high - difference.low) / (2 * _REACH)) ** 2)


def decay(periods: list[Period], model: str) -> Difference | None:
    """Fit a line through a model's PR-AUC, and return its change from one period to the next."""
    scored = [period for period in periods if "pr_auc" in period.scores.get(model, {})]
    if len(scored) < 2:
        return None
    numbers, weights = np.array([(period.number, period.positives) for period in scored], float).T
    names = ("pr_auc", "pr_auc_low", "pr_auc_high")
    scores, lows, highs = np.array([[p.scores[model][name] for name in names] for p in scored]).T
    centred = numbers - np.average(numbers, weights=weights)
    factors = weights * centred / (weights @ centred**2)
    slope = float(factors @ scores)
    margin = float(np.sqrt(factors**2 @ ((highs - lows) / 2) ** 2))
    return Difference(slope, slope - margin, slope + margin, len(scored))
