"""The subsets among which CSSMC or an entropy sampler chose: their measures, and their scores."""

import math
import time
from dataclasses import dataclass, replace

import numpy as np

from rarelab.measures.curve import Curve
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Population
from rarelab.samplers.subsets import subset_measures
from rarelab.samplers.view import evenly_spaced
from rarelab.training.fit import fit_policy
from rarelab.training.folds import Fold
from rarelab.training.policy import Policy
from rarelab.training.quick import with_quick_classifier

MOST_CANDIDATES = 10
SCORE_NAMES = ("f1", "roc_auc", "pr_auc")
MEASURES = {"kl": "KL", "entropy_gap": "entropy gap"}
# The name under which a candidate has each measure, as its own sampler took it.
AS_SAMPLER_MEASURED = {"kl": "kl", "entropy_gap": "entropy_gap_own_bins"}
_QUICK_SETTINGS = {"rounds": 20, "num_leaves": 8, "reg_lambda": 1, "min_child_samples": 5}
_QUICK_CELLS = 150_000
QUICK_CLASSIFIER = "a fixed LightGBM of {rounds} trees with {num_leaves} leaves".format(
    **_QUICK_SETTINGS
)
OWN_CLASSIFIER = "the trial's own classifier"


@dataclass(frozen=True)
class Candidate:
    """One subset that a sampler drew. `values` holds its measures and, if scored, its scores."""

    values: dict[str, float]
    chosen: bool


def _subsets(resample: Resample, most: int | None) -> dict[int, Resample]:
    """Return the chosen subset and the first others, in the order drawn."""
    if not (drawn := resample.candidates):
        return {}
    places = sorted(range(len(drawn.values)), key=lambda n: n != drawn.chosen)[:most]
    return {place: replace(resample, kept=drawn.rows(place)) for place in sorted(places)}


def measure_candidates(
    population: Population, policy: Policy, resample: Resample, most: int | None
) -> list[Candidate]:
    """Measure each subset. The measure that the sampler went by keeps the sampler's figure."""
    drawn, candidates = resample.candidates, []
    for place, subset in _subsets(resample, most).items():
        assert drawn
        values = subset_measures(population, subset, policy.sampler_params.get("bins"))
        values[AS_SAMPLER_MEASURED[drawn.measure]] = float(drawn.values[place])
        candidates.append(Candidate(values, place == drawn.chosen))
    return candidates


def score_candidates(
    fold: Fold,
    policy: Policy,
    resample: Resample,
    most: int | None,
    quick: bool,
    deadline: float = math.inf,
) -> list[Candidate]:
    """Train on each subset, the chosen one first. F1 is at the fold's own best threshold.

    With `quick`, the fold is a quick one, and one small LightGBM stands in for the classifier.
    """
    candidates = measure_candidates(fold.population, policy, resample, most)
    policy = replace(policy, sampler_params={})
    if quick:
        policy = with_quick_classifier(policy, fold.valid.values.shape[1], **_QUICK_SETTINGS)
    pairs = zip(candidates, _subsets(resample, most).values(), strict=True)
    for candidate, subset in sorted(pairs, key=lambda pair: not pair[0].chosen):
        subset = _with_other_class_thinned(subset, fold.population) if quick else subset
        probability = fit_policy(fold, policy, subset, None, deadline).probability
        if time.monotonic() > deadline:
            break
        curve = Curve.of(fold.valid.y, probability, fold.valid.weights)
        scores = curve.scores(curve.best_f1_threshold())
        candidate.values.update({name: float(scores[name]) for name in SCORE_NAMES})
    return candidates


def _with_other_class_thinned(subset: Resample, population: Population) -> Resample:
    """Thin the class that all candidates share, alike for all."""
    others = len(population.rows(1 - subset.label))
    most = max(_QUICK_CELLS // population.columns.values.shape[1], 500)
    shared = evenly_spaced(np.arange(others), most)
    other = Resample(1 - subset.label, shared, np.full(len(shared), others / len(shared)))
    return replace(subset, other=other)
