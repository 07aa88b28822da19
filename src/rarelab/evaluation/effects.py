"""What the sampler search shows: each setting's effect, and the fewest rows that lose nothing."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import stats

from rarelab.dimensions import MAIN_SETTINGS, Params
from rarelab.evaluation.verdict import Difference
from rarelab.samplers.own import is_class_path

Effect = Literal[
    "higher is better",
    "lower is better",
    "no detectable effect",
    "cannot tell",
    "too few trials",
    "not varied",
]
# The trials that a regression must have to spare, after one for each of its coefficients.
_SPARE_TRIALS = 4
_SPARE_BUDGET = 1.5  # an interval narrows with the root of the trials, but its width is uncertain
_USUAL_TRIALS = 30  # that it takes to judge a sampler's settings
# An interval that reaches further than this to either side could hide an effect that matters.
_USEFUL_SHARE_OF_SCORE, _MOST_USEFUL_MARGIN = 1 / 8, 0.05


@dataclass(frozen=True)
class SubsetScores:
    """One sampler with its settings: the rows that it keeps of a fold, and each fold's score."""

    sampler: str
    params: Params
    rows: float
    scores: list[float]

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores))


@dataclass(frozen=True)
class SettingEffect:
    """`best` is the setting's value in the best of the sampler's `trials`.

    `change` is that of the score, from the least value that was `tried` to the greatest. Where
    the trials cannot tell, `times_as_many` of them might.
    """

    setting: str
    sampler: str | None
    trials: int
    best: Any
    effect: Effect
    tried: tuple[float, float] | None = None
    change: Difference | None = None
    times_as_many: int | None = None


@dataclass(frozen=True)
class SmallestSubset:
    """`share` is of a fold's training rows, and `difference` is from the score of all of them."""

    sampler: str
    params: Params
    rows: int
    share: float
    difference: Difference


def smallest_subset(
    subsets: list[SubsetScores], all_rows: SubsetScores, held_out_ratio: float, level: float = 0.95
) -> SmallestSubset:
    """Find the fewest rows that score as well as all rows, which may be all of them."""
    lossless = [kept for kept in subsets if loses_nothing(kept, all_rows, held_out_ratio, level)]
    subset = min([all_rows, *lossless], key=lambda kept: kept.rows)
    difference = Difference.paired(subset.scores, all_rows.scores, held_out_ratio, level)
    share = subset.rows / all_rows.rows
    return SmallestSubset(subset.sampler, subset.params, round(subset.rows), share, difference)


def loses_nothing(
    subset: SubsetScores, all_rows: SubsetScores, held_out_ratio: float, level: float = 0.95
) -> bool:
    """Tell whether a subset scores as well as all rows.

    It must come within one standard error of their mean score, and must not be detectably worse
    fold by fold. Where the folds differ much, the first rule alone would pass anything.
    """
    if subset.mean < all_rows.mean - stats.sem(all_rows.scores):
        return False
    return Difference.paired(subset.scores, all_rows.scores, held_out_ratio, level).high >= 0


def setting_effects(
    subsets: list[SubsetScores], fixed: set[tuple[str, str]]
) -> list[SettingEffect]:
    """Judge each of the four main settings, under the sampler that has the most trials with it.

    `fixed` holds each sampler and setting that the user gave one value.
    """
    effects = []
    for setting in MAIN_SETTINGS:
        by_sampler: dict[str, list[SubsetScores]] = {}
        for subset in subsets:
            if setting in subset.params and not is_class_path(subset.sampler):
                by_sampler.setdefault(subset.sampler, []).append(subset)
        if not by_sampler:
            effects.append(SettingEffect(setting, None, 0, None, "too few trials"))
            continue
        sampler = max(by_sampler, key=lambda name: len(by_sampler[name]))
        effects.append(_effect(setting, by_sampler[sampler], (sampler, setting) in fixed))
    return effects


def _effect(setting: str, subsets: list[SubsetScores], is_fixed: bool) -> SettingEffect:
    best, values = (
        max(subsets, key=lambda subset: subset.mean),
        [s.params[setting] for s in subsets],
    )
    judged = partial(
        SettingEffect,
        setting,
        best.sampler,
        len(subsets),
        best.params[setting],
        tried=(min(values), max(values)),
    )
    if is_fixed:
        return judged("not varied")
    if (change := _change(setting, subsets)) is None:
        return judged(
            "too few trials", times_as_many=max(math.ceil(_USUAL_TRIALS / len(subsets)), 2)
        )
    if change.low > 0 or change.high < 0:
        return judged("higher is better" if change.low > 0 else "lower is better", change=change)
    useful = np.clip(_USEFUL_SHARE_OF_SCORE * abs(best.mean), 1e-3, _MOST_USEFUL_MARGIN)
    if (excess := (change.high - change.mean) / useful) <= 1:
        return judged("no detectable effect", change=change)
    return judged("cannot tell", change=change, times_as_many=math.ceil(_SPARE_BUDGET * excess**2))


def _change(setting: str, subsets: list[SubsetScores]) -> Difference | None:
    """Regress the score on all of a sampler's settings, and follow this one over its range.

    The interval is the wider of two: that from the scatter between trials, at a level that is
    corrected for testing four settings, and that from the scatter between folds.
    """
    design = _design(pd.DataFrame([subset.params for subset in subsets]))
    if setting not in design:
        return None
    rank = np.linalg.matrix_rank(design)
    is_confounded = np.linalg.matrix_rank(design.drop(columns=setting)) == rank
    if is_confounded or (spare := len(subsets) - rank) < _SPARE_TRIALS:
        return None
    scores, solver = np.array([subset.scores for subset in subsets]), np.linalg.pinv(design)
    contrast = solver[list(design).index(setting)] * np.ptp(design[setting])
    means = scores.mean(axis=1)
    residuals = means - design.to_numpy() @ (solver @ means)
    trial_error = np.sqrt(residuals @ residuals / spare * (contrast @ contrast))
    changes = contrast @ scores
    margin = max(
        stats.t.ppf(1 - 0.025 / len(MAIN_SETTINGS), spare) * trial_error,
        stats.t.ppf(0.975, len(changes) - 1) * stats.sem(changes),
        1e-9,
    )
    mean = float(changes.mean())
    return Difference(mean, mean - float(margin), mean + float(margin), len(changes))


def _design(params: pd.DataFrame) -> pd.DataFrame:
    """Make a column of each setting that varies: a number's logarithm, or a flag for a choice."""
    varied = params.loc[:, params.nunique() > 1]
    design = pd.DataFrame({"intercept": 1.0}, index=params.index)
    for name, values in varied.items():
        if values.dtype.kind in "if":
            design[name] = np.log(values) if (values > 0).all() else values
        else:
            design = design.join(pd.get_dummies(values, str(name), drop_first=True, dtype=float))
    return design
