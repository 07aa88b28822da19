"""Scores on test rows or new rows, with bootstrap intervals."""

import warnings
from copy import copy
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np
from scipy import sparse, stats

from rarelab.columns.rows import Rows
from rarelab.evaluation.verdict import NO_SPREAD, Difference
from rarelab.measures.curve import Curve, f1_of_flags, measure
from rarelab.runtime.predictor import any_rare
from rarelab.wording import ANY_DIFFERENCE, ANY_SCORE, with_interval

_SAMPLES = 600
# Rows are resampled in this many random pools at most, which keeps their variance.
_POOLS = 600
_MOST_CURVE_POSITIVES = 1_500
# With fewer positives, every resample has much the same ones, and its percentiles mean nothing.
POSITIVES_FOR_AN_INTERVAL = 5
_RANKING = ("pr_auc", "roc_auc")
_MACRO = ("pr_auc", "f1", "precision", "recall")

Samples = dict[str, np.ndarray]
Intervals = dict[str, tuple[float, float]]


class Bootstrap:
    """The same resamples for every model, so that their differences are paired.

    `units` holds a code a row for each way in which rows are tied, such as groups or blocks of
    time. Each is resampled whole, and the widest interval counts.
    """

    def __init__(self, rows: Rows, units: list[np.ndarray]) -> None:
        self.rows, self._draws, rng = rows, [], np.random.default_rng(0)
        for unit in units or [np.arange(len(rows))]:
            codes = np.unique(unit, return_inverse=True)[1]
            count = min(codes.max() + 1, _POOLS)
            pool = rng.permutation(codes.max() + 1)[codes] % count
            self._draws.append((pool, rng.multinomial(count, np.full(count, 1 / count), _SAMPLES)))

    @classmethod
    def with_entities(cls, rows: Rows, units: list[np.ndarray]) -> "Bootstrap":
        """Also resample a log's entities, whose rows are alike."""
        entities = [] if rows.entities is None else list(rows.entities.T)
        return cls(rows, [*units, *(codes for codes in entities if np.ptp(codes))])

    def one_vs_rest(self, code: int) -> "Bootstrap":
        """Return the same resamples, for one of several classes."""
        of_class = copy(self)
        of_class.rows = self.rows.one_vs_rest(code)
        return of_class

    def samples(self, probability: np.ndarray, flagged: np.ndarray) -> list[Samples]:
        y, weights = self.rows.y, self.rows.weights
        ranking = Curve.of(y, _coarse(probability, y), weights)
        decision = Curve.of(y, flagged, weights, 0.5)
        scores = []
        with np.errstate(invalid="ignore", divide="ignore"):  # a sample may lack positives
            for pool, times in self._draws:
                ranked = self._resampled(ranking, pool, times).scores(-np.inf)
                decided = self._resampled(decision, pool, times).scores(0.5)
                scores.append(decided | {name: ranked[name] for name in _RANKING})
        return scores

    def interval(self, samples: list[np.ndarray], level: float = 0.95) -> tuple[float, float]:
        ends = []
        for (pool, times), values in zip(self._draws, samples, strict=True):
            # Percentiles are too narrow on few units, so they are widened as Student's t is.
            units = max(min(times.shape[1], len(np.unique(pool[self.rows.y > 0]))), 2)
            reach = stats.t.ppf((1 + level) / 2, units - 1) * np.sqrt(units / (units - 1))
            ends.append(np.nanquantile(values, stats.norm.cdf([-reach, reach])))
        return float(np.min(ends)), float(np.max(ends))

    @property
    def has_enough_positives(self) -> bool:
        return bool(np.count_nonzero(self.rows.y) >= POSITIVES_FOR_AN_INTERVAL)

    def _resampled(self, curve: Curve, pool: np.ndarray, times: np.ndarray) -> Curve:
        weights = np.ones(len(pool)) if self.rows.weights is None else self.rows.weights
        shape = (2 * len(curve.lowest), times.shape[1])
        by_pool = sparse.csr_array((weights, (2 * curve.group + self.rows.y, pool)), shape)
        counts = (by_pool @ times.T).T
        return replace(curve, negatives=counts[:, 0::2], positives=counts[:, 1::2])


def _coarse(probability: np.ndarray, y: np.ndarray) -> np.ndarray:
    """With many positives, so many ranks tell the spread as well as all would."""
    hits = np.sort(probability[y == 1])
    if len(hits) <= _MOST_CURVE_POSITIVES:
        return probability
    return np.searchsorted(hits[:: len(hits) // _MOST_CURVE_POSITIVES + 1], probability, "right")


def _exact_interval(score: float, count: int) -> tuple[float, float]:
    """Return Clopper and Pearson's interval, for a score that is the same in every resample.

    That is most often a perfect one, which so many rows can have by luck.
    """
    if not count:
        return ANY_SCORE
    low, high = stats.binomtest(round(np.clip(score, 0, 1) * count), count).proportion_ci()
    return float(low), float(high)


def _intervals(
    bootstrap: Bootstrap, scores: dict[str, float], samples: list[Samples], flagged: np.ndarray
) -> tuple[Intervals, Intervals]:
    """Return the bootstrap's own intervals, and those that can be relied on."""
    percentiles = {name: bootstrap.interval([s[name] for s in samples]) for name in samples[0]}
    intervals = dict.fromkeys(percentiles, ANY_SCORE)
    for name, (low, high) in percentiles.items() if bootstrap.has_enough_positives else ():
        count = int(np.count_nonzero(flagged if name == "precision" else bootstrap.rows.y))
        is_spread = high - low > NO_SPREAD
        intervals[name] = (low, high) if is_spread else _exact_interval(scores[name], count)
    return percentiles, intervals


@dataclass(frozen=True)
class Tested:
    """One model on some rows: its scores, and their 95% intervals.

    `percentiles` are the bootstrap's own intervals, which can be far too narrow.

    Of several classes, `by_class` has by its code each one that the rows have. The scores are then
    the rare ones' means, beside the macro means of all, and a row is flagged as any rare class.
    """

    probability: np.ndarray
    flagged: np.ndarray
    scores: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    percentiles: dict[str, tuple[float, float]]
    samples: list[Samples]
    by_class: dict[int, "Tested"] = field(default_factory=dict)

    @classmethod
    def of(cls, bootstrap: Bootstrap, probability: np.ndarray, predicted: np.ndarray) -> "Tested":
        """Test a probability for each row, or for each row and class, and the predicted codes."""
        if probability.ndim == 2:
            return cls._of_classes(bootstrap, probability, predicted)
        y, weights, flagged = bootstrap.rows.y, bootstrap.rows.weights, predicted.astype(bool)
        ranked = measure(y, probability, 0.5, weights)
        scores = measure(y, flagged, 0.5, weights) | {k: ranked[k] for k in (*_RANKING, "brier")}
        scores["f1_at_half"] = f1_of_flags(y, probability >= 0.5, weights)
        samples = bootstrap.samples(probability, flagged)
        percentiles, intervals = _intervals(bootstrap, scores, samples, flagged)
        return cls(probability, flagged, scores, intervals, percentiles, samples)

    @classmethod
    def _of_classes(
        cls, bootstrap: Bootstrap, probabilities: np.ndarray, predicted: np.ndarray
    ) -> "Tested":
        by_class = {
            code: cls.of(bootstrap.one_vs_rest(code), probabilities[:, code], predicted == code)
            for code in np.flatnonzero(bootstrap.rows.class_totals()).tolist()
        }
        every, rare = list(by_class.values()), [by_class[code] for code in by_class if code]
        means = {name: (rare, name) for name in rare[0].scores}
        means |= {f"macro_{name}": (every, name) for name in _MACRO}
        scores = {key: fmean(t.scores[name] for t in among) for key, (among, name) in means.items()}
        with warnings.catch_warnings(action="ignore"):  # a resample may lack every rare class
            samples = [
                {
                    key: np.nanmean([tested.samples[way][name] for tested in among], axis=0)
                    for key, (among, name) in means.items()
                    if name in of_way
                }
                for way, of_way in enumerate(rare[0].samples)
            ]
        percentiles, intervals = _intervals(bootstrap, scores, samples, predicted > 0)
        of_any = any_rare(probabilities)
        return cls(of_any, predicted > 0, scores, intervals, percentiles, samples, by_class)

    def describe(self, name: str) -> str:
        """Write one score with its interval."""
        return with_interval(self.scores[name], self.intervals[name])

    def minus(
        self, other: "Tested", bootstrap: Bootstrap, metric: str, level: float = 0.95
    ) -> Difference:
        differences = [
            a[metric] - b[metric] for a, b in zip(self.samples, other.samples, strict=True)
        ]
        interval = ANY_DIFFERENCE
        if bootstrap.has_enough_positives:
            interval = bootstrap.interval(differences, level)
        return Difference(self.scores[metric] - other.scores[metric], *interval, 0)
