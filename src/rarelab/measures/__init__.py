"""KL divergence and entropy, in nats: arrays in, numbers out."""

from rarelab.measures.histogram import histogram_entropy
from rarelab.measures.kl import gaussian_kl
from rarelab.measures.knn import knn_entropy

__all__ = ["gaussian_kl", "histogram_entropy", "knn_entropy"]
