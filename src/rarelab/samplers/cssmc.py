"""Cluster-stratified undersampling, chosen by KL (Kim and Chung, Journal of KIIT 22(5), 2024)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning

from rarelab.dimensions import Choice, Interval, Params, Shape, Space
from rarelab.samplers.allocation import quotas
from rarelab.samplers.base import Candidates, ChosenRows, RowSampler
from rarelab.samplers.kind import Resample, Rng, SamplerKind, selected, undersampling_space
from rarelab.samplers.kl_swaps import lower_kl
from rarelab.samplers.population import Pool, Population
from rarelab.samplers.view import evenly_spaced

ALLOCATIONS = ("equal", "proportional", "neyman")
_CENTRE_ROWS = 50_000
_MOST_CLUSTERS = 40  # that a search tries unasked
_QUICK_ROUNDS = 15  # of k-means


class CSSMC(RowSampler):
    """Cluster the majority class, draw stratified subsets, and keep the one of least KL.

    Parameters
    ----------
    n_clusters : int, default=15
        The number of k-means clusters.
    sample_size : int, optional
        Rows to keep of each resampled class, or all that it has.
    n_candidates : int, default=10
        Subsets to draw.
    allocation : {"equal", "proportional", "neyman"}, default="equal"
        Quotas that are equal (as published), by size, or by size times spread.
    refine : bool, default=False
        Swap rows within clusters while the KL falls.
    random_state : int or RandomState, optional
        Seeds the clusters and the draws.
    sampling_strategy : default="auto"
        As in imbalanced-learn. It decides the size if `sample_size` is None.

    Attributes
    ----------
    kl_, candidate_kl_ : float, ndarray
        The KL of the kept subset, and of each draw before any swap.
    cluster_sizes_, quotas_, cluster_labels_ : ndarray
        The clusters, and the cluster of each of the class's rows.
    sample_indices_, sample_weight_ : ndarray
        The kept rows, and cluster size over quota.

    Examples
    --------
    >>> X, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) < 20
    >>> len(CSSMC(n_clusters=4, sample_size=50).fit_resample(X, y)[0])
    70
    """

    def __init__(
        self,
        n_clusters: int = 15,
        sample_size: int | None = None,
        n_candidates: int = 10,
        allocation: str = "equal",
        refine: bool = False,
        random_state: Any = None,
        *,
        sampling_strategy: Any = "auto",
    ) -> None:
        self.n_clusters = n_clusters
        self.sample_size = sample_size
        self.n_candidates = n_candidates
        self.allocation = allocation
        self.refine = refine
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy

    def _check_settings(self) -> None:
        self._require("n_clusters", 1)
        self._require("n_candidates", 1)
        self._require_one_of("allocation", ALLOCATIONS)
        if self.sample_size is not None:
            self._require("sample_size", 1)

    def _cluster_count(self, size: int) -> int:
        """Every cluster should be able to send a row."""
        return min(self.n_clusters, size)

    def _quotas(self, size: int, clusters: "Clusters", caps: np.ndarray) -> np.ndarray:
        """Share `size` rows between the clusters, of which each can send at most its cap."""
        weights = {
            "equal": np.ones(len(caps)),
            "proportional": clusters.sizes,
            "neyman": clusters.sizes * clusters.spreads,
        }
        return quotas(size, weights[self.allocation], caps)

    def select(
        self, population: Population, label: Any, size: int, rng: np.random.Generator
    ) -> ChosenRows:
        points, gaussian = population.points(label), population.gaussian(label)
        clusters = _clusters_of(population, label, self._cluster_count(size))
        sizes, caps = clusters.sizes, np.array([len(members) for members in clusters.members])
        quota = self._quotas(size, clusters, caps)
        strata = list(zip(clusters.members, quota, strict=True))
        draws = [
            np.concatenate([rng.choice(members, n, replace=False) for members, n in strata])
            for _ in range(self.n_candidates)
        ]
        drawn_kl = [gaussian.kl_to(points.take(rows, axis=0)) for rows in draws]
        kl, chosen = list(drawn_kl), int(np.argmin(drawn_kl))
        if self.refine and 1 < size < len(points):
            refined = lower_kl(points, gaussian, clusters.labels, draws[chosen], rng)
            draws.append(refined[np.argsort(clusters.labels[refined], kind="stable")])
            kl.append(gaussian.kl_to(points[draws[-1]]))
            chosen = len(draws) - 1
        return ChosenRows(
            draws[chosen],
            np.repeat(sizes / np.maximum(quota, 1), quota),
            Candidates("kl", np.array(kl), chosen, draws.__getitem__),
            facts={
                "kl": kl[chosen],
                "candidate_kl": np.array(drawn_kl),
                "cluster_sizes": sizes,
                "quotas": quota,
                "cluster_labels": clusters.labels,
            },
        )


def _clusters_of(population: Population, label: Any, count: int) -> "Clusters":
    """Cluster one class. A pool of a long table's rows was clustered in its pass."""
    if isinstance(population, Pool):
        return Clusters.of(population.points(label), population.strata, population.weights(label))
    points = population.points(label)

    def cluster() -> Clusters:
        sample, seed = (
            evenly_spaced(points, population.max_cluster_rows or len(points)),
            population.seed,
        )
        settings = {}
        if population.is_quick:  # k-means++ picks centres in turn, so any count can take the first
            most = min(max(count, _MOST_CLUSTERS), len(sample))
            picks = population.shared(
                ("first centres", label, most),
                lambda: kmeans_plusplus(sample, most, random_state=seed)[0],
            )
            settings = {"init": picks[:count], "max_iter": _QUICK_ROUNDS}
        model = _fit_centres(sample, count, seed, **settings)
        return Clusters.of(points, model.labels_ if sample is points else model.predict(points))

    return population.shared(("clusters", label, count, population.is_quick), cluster)


@dataclass(frozen=True)
class Clusters:
    """`sizes` are those in the whole class, of which the `members` may be a sample."""

    labels: np.ndarray
    members: list[np.ndarray]
    sizes: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(
        cls, points: np.ndarray, assigned: np.ndarray, sampling_weights: np.ndarray | None = None
    ) -> "Clusters":
        """Gather each cluster's points. Empty clusters are dropped."""
        labels = (np.cumsum(np.bincount(assigned) > 0, dtype=np.int32) - 1)[assigned]
        members = [np.flatnonzero(labels == cluster) for cluster in range(labels.max() + 1)]
        spreads = [
            np.sqrt(points[evenly_spaced(rows, 2_000)].var(axis=0).sum()) for rows in members
        ]
        sizes = np.bincount(labels, sampling_weights).round().astype(int)
        return cls(labels, members, sizes, np.array(spreads))


def _fit_centres(sample: np.ndarray, count: int, seed: int, **settings: Any) -> KMeans:
    with warnings.catch_warnings():
        # With fewer distinct rows than clusters, some stay empty.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return KMeans(min(count, len(sample)), n_init=1, random_state=seed, **settings).fit(sample)


def plan_for_pass(
    points: np.ndarray, sampling_weights: np.ndarray, params: Params, size: int, seed: int
) -> tuple[np.ndarray, Clusters, np.ndarray]:
    """Find the centres, clusters and likely quotas of a long table's class, from a sample of it."""
    sampler = _from_params(params)
    model = _fit_centres(evenly_spaced(points, _CENTRE_ROWS), sampler._cluster_count(size), seed)
    assigned = model.predict(points)
    clusters = Clusters.of(points, assigned, sampling_weights)
    quota = sampler._quotas(min(size, clusters.sizes.sum()), clusters, clusters.sizes)
    return model.cluster_centers_[np.unique(assigned)], clusters, quota


def _from_params(params: Params) -> CSSMC:
    return CSSMC(
        n_clusters=params["clusters"],
        n_candidates=params["candidates"],
        allocation=params["allocation"],
        refine=params["refine"],
    )


def _resample(population: Population, params: Params, rng: Rng) -> Resample:
    return selected(_from_params(params), population, params, rng)


def _space(shape: Shape) -> Space:
    most = int(np.clip(np.sqrt(shape.majority) / 4, 4, _MOST_CLUSTERS))
    return {
        **undersampling_space(shape, shape.majority / 10),
        "clusters": Interval(2, most, min(15, most), least=1, most=max(shape.majority, 1_000)),
        "allocation": Choice(ALLOCATIONS),
        "refine": Choice((False, True)),
        "candidates": Interval(10, 10, 10, least=1, most=200),
    }


CSSMC_KIND = SamplerKind(_resample, _space, by_default=True, candidates="kl")
