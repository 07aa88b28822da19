"""The samplers that a policy can name, and the measures that compare their subsets."""

import numpy as np

from rarelab.measures.histogram import entropy_of_counts
from rarelab.model.dimensions import Shape
from rarelab.model.resampling import own, selecting, synthetic
from rarelab.model.resampling.base import Resample, SamplerKind
from rarelab.samplers.population import Population

SAMPLERS: dict[str, SamplerKind] = {
    "none": own.NONE,
    "hard_negative": own.HARD_NEGATIVE,
    "cssmc": own.CSSMC_KIND,
    "entropy_under": own.ENTROPY_UNDER,
    "random_under": selecting.RANDOM_UNDER,
    "class_weight": own.CLASS_WEIGHT,
    "smote": synthetic.SMOTE_KIND,
    "entropy_over": own.ENTROPY_OVER,
    "random_over": selecting.RANDOM_OVER,
    "borderline_smote": synthetic.BORDERLINE_SMOTE,
    "adasyn": synthetic.ADASYN_KIND,
    "near_miss": selecting.NEAR_MISS,
    "tomek": selecting.TOMEK,
    "enn": selecting.ENN,
    "one_sided": selecting.ONE_SIDED,
    "ncr": selecting.NCR,
    "cluster_centroids": synthetic.CLUSTER_CENTROIDS,
}

COMMON_BINS = 10
# One core compares about this many columns a second, plus a fixed cost for each pair of rows.
_COLUMNS_A_SECOND = 1.5e10
_PAIR_COST = 30


def neighbour_seconds(sampler: str, shape: Shape) -> float:
    """A rough cost of the sampler's neighbour search on one fold."""
    return SAMPLERS[sampler].distances(shape) * (shape.width + _PAIR_COST) / _COLUMNS_A_SECOND


def subset_measures(population: Population, resample: Resample) -> dict[str, float]:
    """The resampled class's KL from its former self, and its entropy on the common bins."""
    label, kept = resample.label, resample.kept
    kl, entropy = 0.0, population.entropy(label, COMMON_BINS)
    whole = np.array_equal(kept, np.arange(len(population.rows(label))))
    if not whole or resample.synthetic is not None:
        binning = population.binning(COMMON_BINS)
        points, codes = population.points(label)[kept], population.codes(label, COMMON_BINS)[kept]
        if resample.synthetic is not None:
            points = np.vstack([points, population.view().apply(resample.synthetic)])
            codes = np.vstack([codes, binning.codes(resample.synthetic)])
        kl = population.gaussian(label).kl_to(points)
        entropy = entropy_of_counts(binning.count(codes), len(codes))
    gap = abs(entropy - population.entropy(1 - label, COMMON_BINS))
    return {"kl": kl, "entropy": entropy, "entropy_gap": gap}
