"""Entropy-matched resampling: draw until one class's entropy is within ε of the other's."""

import warnings
from abc import abstractmethod
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from rarelab.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.samplers.base import Candidates, ChosenRows, RowSampler
from rarelab.samplers.entropy_meters import HistogramMeter, KnnMeter, Meter
from rarelab.samplers.kind import (
    Resample,
    Rng,
    SamplerKind,
    oversampling_space,
    selected,
    undersampling_space,
)
from rarelab.samplers.population import Population

ESTIMATORS = ("histogram", "knn")
_SWAP_ROUNDS = {"histogram": 300, "knn": 40}
_SWAP_PATIENCE = 20
_POOL_ROWS = 1_000

Draw = tuple[np.ndarray, np.ndarray | None]


class _EntropySampler(RowSampler):
    """
    Parameters
    ----------
    bins : int, default=10
        Bins a numeric column, on edges that the classes share.
    epsilon : float, default=0.05
        The entropy gap, in nats, that is close enough.
    max_iter : int, default=200
        The most draws; the closest is kept.
    estimator : {"histogram", "knn"}, default="histogram"
        The additive entropy, as published, or the joint one.
    random_state : int or RandomState, optional
        Seeds the draws.
    refine : bool, default=False
        If no draw meets `epsilon`, swap rows in the closest until it does.
    sampling_strategy : default="auto"
        As in imbalanced-learn; 0.25 gives one minority row to four others.

    Attributes
    ----------
    entropy_gap_, converged_ : float, bool
        The kept draw's gap, and whether it is under `epsilon`.
    reachable_ : bool
        False where it is proven that no draw can meet `epsilon`.
    candidate_gaps_, n_iter_ : ndarray, int
        Each blind draw's gap, and their number.
    sample_indices_, sample_weight_ : ndarray
        The kept rows, and the class's size over the draw's.
    """

    def __init__(
        self,
        bins: int = 10,
        epsilon: float = 0.05,
        max_iter: int = 200,
        estimator: str = "histogram",
        random_state: Any = None,
        *,
        refine: bool = False,
        sampling_strategy: Any = "auto",
    ) -> None:
        self.bins = bins
        self.epsilon = epsilon
        self.max_iter = max_iter
        self.estimator = estimator
        self.random_state = random_state
        self.refine = refine
        self.sampling_strategy = sampling_strategy

    @abstractmethod
    def _reference(self, labels_by_size: list[Any]) -> Any:
        """The class whose entropy is to be matched."""

    @abstractmethod
    def _draw(self, available: int, size: int, rng: np.random.Generator) -> Draw: ...

    @abstractmethod
    def _swap(
        self, draw: Draw, meter: Meter, sign: float, share: float, n: int, rng: np.random.Generator
    ) -> Draw:
        """Replace a `share` of the draw from `n` rows, to raise (+1) or lower its entropy."""

    def _check_settings(self) -> None:
        self._require("bins", 1)
        self._require("max_iter", 1)
        self._require("epsilon", 0, whole=False)
        self._require_one_of("estimator", ESTIMATORS)

    def select(
        self, population: Population, label: Any, size: int, rng: np.random.Generator
    ) -> ChosenRows:
        available = len(population.rows(label))
        meter, target = self._meter_and_target(population, label)
        gaps: list[float] = []
        chosen, start = 0, deepcopy(rng)
        for index in range(self.max_iter if size != available else 1):
            draw = self._draw(available, size, rng)
            gaps.append(abs(meter.entropy(*draw) - target))
            if index == 0 or gaps[index] < gaps[chosen]:
                chosen, best = index, draw
            if gaps[chosen] < self.epsilon:
                break
        blind_gaps = np.array(gaps)
        if self.refine and gaps[chosen] >= self.epsilon and size != available:
            best = self._close_gap(best, meter, target, available, rng)
            chosen = len(gaps)
            gaps.append(abs(meter.entropy(*best) - target))
        converged = gaps[chosen] < self.epsilon

        def is_reachable() -> bool:
            return converged or (size != available and meter.ceiling(*best) > target - self.epsilon)

        def rows(index: int) -> np.ndarray:
            draw, again = best, deepcopy(start)  # drawing again is cheaper than keeping them all
            for _ in range(0 if index == chosen else index + 1):
                draw = self._draw(available, size, again)
            return draw[0] if draw[1] is None else np.repeat(draw[0], draw[1])

        return ChosenRows(
            rows(chosen),
            np.full(size, population.count(label) / size),
            Candidates("entropy_gap", np.array(gaps), chosen, rows),
            facts={
                "entropy_gap": gaps[chosen],
                "converged": converged,
                "reachable": is_reachable,
                "candidate_gaps": blind_gaps,
                "n_iter": len(blind_gaps),
            },
        )

    def _meter_and_target(self, population: Population, label: Any) -> tuple[Meter, float]:
        other = self._reference([name for name in population.labels_by_size() if name != label])
        if self.estimator == "histogram":
            meter = HistogramMeter(population, label, self.bins)
            return meter, population.entropy(other, self.bins)
        everyone = np.arange(len(population.rows(other)))
        return KnnMeter(population, label), KnnMeter(population, other).entropy(everyone, None)

    def _close_gap(
        self, draw: Draw, meter: Meter, target: float, available: int, rng: np.random.Generator
    ) -> Draw:
        shortfall, share, failures = target - meter.entropy(*draw), 0.1, 0
        for _ in range(_SWAP_ROUNDS[self.estimator]):
            if abs(shortfall) < self.epsilon or failures == _SWAP_PATIENCE:
                break
            trial = self._swap(draw, meter, np.sign(shortfall), share, available, rng)
            trial_shortfall = target - meter.entropy(*trial)
            if abs(trial_shortfall) < abs(shortfall):
                draw, shortfall, share, failures = trial, trial_shortfall, min(1.5 * share, 0.2), 0
            else:
                share, failures = share / 2, failures + 1
        return draw

    def _warn_about(self, selection: ChosenRows, label: Any) -> None:
        if selection.facts["converged"]:
            return
        if not self.reachable_:
            advice = "No draw of this size can reach that, so raise epsilon."
        else:
            advice = "Raise epsilon." if self.refine else "Try refine=True, or raise epsilon."
        warnings.warn(
            f"The closest draw of class {label} has an entropy gap of "
            f"{selection.facts['entropy_gap']:.3g}, not under epsilon={self.epsilon}. {advice}",
            ConvergenceWarning,
            stacklevel=3,
        )


class EntropyUnderSampler(_EntropySampler):
    __doc__ = f"""Draw majority rows, without replacement, to match the minority's entropy.
    {_EntropySampler.__doc__}
    Examples
    --------
    >>> X, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) < 20
    >>> len(EntropyUnderSampler(epsilon=1.0, random_state=0).fit_resample(X, y)[0])
    40
    """

    def _reference(self, labels_by_size: list[Any]) -> Any:
        return labels_by_size[0]

    def _draw(self, available: int, size: int, rng: np.random.Generator) -> Draw:
        return rng.choice(available, size, replace=False, shuffle=False), None

    def _swap(
        self, draw: Draw, meter: Meter, sign: float, share: float, n: int, rng: np.random.Generator
    ) -> Draw:
        rows = draw[0]
        outside = np.delete(np.arange(n), rows)
        count = min(max(int(share * len(rows)), 1), len(outside))
        # Below one row a swap, smaller pools make for milder steps.
        pool = max(4 * count, int(_POOL_ROWS * min(share * len(rows), 1)))
        entering = rng.choice(outside, min(pool, len(outside)), replace=False)
        places = rng.choice(len(rows), min(pool, len(rows)), replace=False)
        gain = sign * meter.surprise(*draw, np.concatenate([entering, rows[places]]))
        swapped = rows.copy()
        leaving = places[np.argsort(gain[len(entering) :])[:count]]
        swapped[leaving] = entering[np.argsort(-gain[: len(entering)])[:count]]
        return swapped, None


class EntropyOverSampler(_EntropySampler):
    __doc__ = f"""Keep every minority row, and draw copies to match the majority's entropy.
    {_EntropySampler.__doc__}
    Examples
    --------
    >>> X, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) < 20
    >>> len(EntropyOverSampler(epsilon=1.0, random_state=0).fit_resample(X, y)[0])
    360
    """

    _sampling_type = "over-sampling"

    def _reference(self, labels_by_size: list[Any]) -> Any:
        return labels_by_size[-1]

    def _draw(self, available: int, size: int, rng: np.random.Generator) -> Draw:
        extra = rng.multinomial(size - available, np.full(available, 1 / available))
        return np.arange(available), 1 + extra

    def _swap(
        self, draw: Draw, meter: Meter, sign: float, share: float, n: int, rng: np.random.Generator
    ) -> Draw:
        rows, copies = draw
        assert copies is not None
        count = max(int(share * (copies.sum() - n)), 1)
        order = np.argsort(sign * meter.surprise(*draw, rows))
        spare = copies[order] - 1
        moved = copies.copy()
        moved[order] -= np.clip(count - (np.cumsum(spare) - spare), 0, spare)
        takers = order[-max(int(share * n), n // 20, 1) :]
        moved[takers] += rng.multinomial(count, np.full(len(takers), 1 / len(takers)))
        return rows, moved


def _resample(population: Population, params: Params, rng: Rng) -> Resample:
    method = EntropyOverSampler if "ratio" in params else EntropyUnderSampler
    # A nearest-neighbour estimate costs as much as hundreds of histogram ones.
    draws = params["candidates"] // (3 if params["estimator"] == "knn" else 1) or 1
    sampler = method(
        params["bins"], params["epsilon"], draws, params["estimator"], refine=params["refine"]
    )
    return selected(sampler, population, params, rng)


def _space(shape: Shape) -> Space:
    filled = int(np.clip(2 * np.sqrt(shape.minority), 6, 50))  # bins that the minority can fill
    return {
        "bins": Interval(4, max(filled, 12), min(10, filled), least=2, most=1_000),
        # The entropy is a sum over columns, so its gaps grow with their number.
        "epsilon": Interval(0.002, max(0.05 * shape.width, 0.1), 0.01, least=0),
        # The joint estimator is slow, and has no use for bins.
        "estimator": Choice(("histogram",), on_request=("knn",)),
        "refine": Choice((False, True)),
        "candidates": Interval(30, 30, 30, least=1, most=500),
    }


ENTROPY_UNDER = SamplerKind(
    _resample,
    lambda shape: undersampling_space(shape, shape.minority) | _space(shape),
    by_default=True,
    candidates="entropy_gap",
)
ENTROPY_OVER = SamplerKind(
    _resample,
    lambda shape: oversampling_space(shape) | _space(shape),
    by_default=True,
    candidates="entropy_gap",
)
