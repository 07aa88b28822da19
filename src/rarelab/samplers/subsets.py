"""The measures that compare the subsets of any sampler."""

import numpy as np

from rarelab.measures.histogram import entropy_of_counts
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Population

COMMON_BINS = 10


def subset_measures(
    population: Population, resample: Resample, own_bins: int | None = None
) -> dict[str, float]:
    """Measure the resampled class's KL from its former self, its entropy and its entropy gap.

    The entropies are named after their bins, because one subset's two gaps can differ a
    thousandfold. All samplers share the same ten, and an entropy sampler also has its `own_bins`.
    """
    label, kept, made = resample.label, resample.kept, resample.synthetic
    has_all = population.is_whole and np.array_equal(kept, np.arange(len(population.rows(label))))
    is_unchanged, measures = has_all and made is None, {"kl": 0.0}
    if not is_unchanged:
        points = population.points(label).take(kept, axis=0)
        if made is not None:
            points = np.vstack([points, population.view().apply(made)])
        measures["kl"] = population.gaussian(label).kl_to(points)
    for name, bins in (
        {str(COMMON_BINS): COMMON_BINS} | ({"own": own_bins} if own_bins else {})
    ).items():
        entropy = (
            population.entropy(label, bins)
            if is_unchanged
            else _entropy(population, resample, bins)
        )
        measures[f"entropy_{name}_bins"] = entropy
        measures[f"entropy_gap_{name}_bins"] = abs(entropy - population.entropy(1 - label, bins))
    return measures


def _entropy(population: Population, resample: Resample, bins: int) -> float:
    binning = population.binning(bins)
    codes = population.codes(resample.label, bins).take(resample.kept, axis=0)
    if resample.synthetic is not None:
        codes = np.vstack([codes, binning.codes(resample.synthetic)])
    return entropy_of_counts(binning.count(codes), len(codes))
