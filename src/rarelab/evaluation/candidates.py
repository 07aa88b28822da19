"""The subsets among which CSSMC or an entropy sampler chose: their measures, and their scores."""

import math
import time
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.stats import rankdata

from rarelab.evaluation.verdict import Association
from rarelab.measures.curve import Curve
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Population
from rarelab.samplers.subsets import subset_measures
from rarelab.samplers.table import SAMPLERS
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


def associations(groups: list[tuple[str, list[Candidate]]]) -> dict[str, dict[str, Association]]:
    """Correlate each measure with each score, among the samplers that go by that measure.

    `groups` holds sets of candidates, each with its sampler. Six correlations are tested at once,
    so the intervals and p-values have Bonferroni's correction.
    """
    by_measure: dict[str, dict[str, Association]] = {measure: {} for measure in MEASURES}
    for measure, score in product(MEASURES, SCORE_NAMES):
        of_measure = [group for sampler, group in groups if SAMPLERS[sampler].candidates == measure]
        if correlation := association(
            of_measure, AS_SAMPLER_MEASURED[measure], score, tests=len(MEASURES) * len(SCORE_NAMES)
        ):
            by_measure[measure][score] = correlation
    return by_measure


def association(
    groups: list[list[Candidate]], measure: str, metric: str, tests: int = 1
) -> Association | None:
    """Correlate the ranks within each group, as folds and trials differ in more than the measure.

    Trials of one size can draw the very same subsets, and a subset counts only once.
    """
    ranks: list[list[float]] = [[], []]
    seen, count = set[tuple[float, ...]](), 0
    for group in groups:
        scored = [
            candidate.values
            for candidate in group
            if measure in candidate.values and metric in candidate.values
        ]
        new = [values for values in scored if _identity(values) not in seen]
        if len(new) > 1:
            seen, count = seen | set(map(_identity, new)), count + 1
            for name, measure_ranks in zip((measure, metric), ranks, strict=True):
                measure_ranks += list(rankdata([values[name] for values in new]) / (len(new) + 1))
    return Association.of(ranks[0], ranks[1], count, tests)


def _identity(values: dict[str, float]) -> tuple[float, ...]:
    """The entropies are left out, as they change with the bins."""
    return tuple(values.get(name, 0) for name in ("kl", *SCORE_NAMES))
