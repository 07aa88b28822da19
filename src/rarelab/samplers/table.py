"""The samplers that a policy can name."""

from rarelab.samplers import (
    baselines,
    cssmc,
    entropy,
    hard_negative,
    selecting,
    self_paced,
    synthetic,
)
from rarelab.samplers.kind import SamplerKind

SAMPLERS: dict[str, SamplerKind] = {
    "none": baselines.NONE,
    "hard_negative": hard_negative.HARD_NEGATIVE,
    "cssmc": cssmc.CSSMC_KIND,
    "entropy_under": entropy.ENTROPY_UNDER,
    "random_under": selecting.RANDOM_UNDER,
    "class_weight": baselines.CLASS_WEIGHT,
    "smote": synthetic.SMOTE_KIND,
    "entropy_over": entropy.ENTROPY_OVER,
    "random_over": selecting.RANDOM_OVER,
    "borderline_smote": synthetic.BORDERLINE_SMOTE,
    "adasyn": synthetic.ADASYN_KIND,
    "near_miss": selecting.NEAR_MISS,
    "tomek": selecting.TOMEK,
    "enn": selecting.ENN,
    "one_sided": selecting.ONE_SIDED,
    "ncr": selecting.NCR,
    "cluster_centroids": synthetic.CLUSTER_CENTROIDS,
    "self_paced": self_paced.SELF_PACED,
}
