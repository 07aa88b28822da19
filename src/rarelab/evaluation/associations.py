"""Whether a lower KL or entropy gap gives a better model, among subsets of the same size.

Across trials both mostly follow the subset's size, so only candidates of one trial are compared.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.stats import rankdata

from rarelab.evaluation.candidates import AS_SAMPLER_MEASURED, MEASURES, SCORE_NAMES, Candidate
from rarelab.evaluation.verdict import Association, Difference
from rarelab.samplers.table import SAMPLERS

Groups = list[tuple[str, list[Candidate]]]  # each set of candidates of one fold, with its sampler
_TESTS = len(MEASURES) * len(SCORE_NAMES)
_LEAST_SETS = 3


@dataclass(frozen=True)
class Rivals:
    """The measures and the scores of candidates that differ in nothing but their rows."""

    measures: np.ndarray
    scores: np.ndarray


def rivals(groups: Groups, measure: str, score: str) -> list[Rivals]:
    """Gather the scored candidates of the samplers that go by a measure, set by set.

    Trials of one size can draw the very same subsets, and a subset counts only once.
    """
    sets, seen, name = [], set[tuple[float, ...]](), AS_SAMPLER_MEASURED[measure]
    for sampler, group in groups:
        scored = [c.values for c in group if name in c.values and score in c.values]
        new = [values for values in scored if _identity(values) not in seen]
        if len(new) > 1 and SAMPLERS[sampler].candidates == measure:
            seen |= set(map(_identity, new))
            sets.append(Rivals(*np.array([(values[name], values[score]) for values in new]).T))
    return sets


def associations(groups: Groups) -> dict[str, dict[str, Association]]:
    """Correlate each measure with each score, by their ranks within each set.

    Six correlations are tested at once, so the intervals and p-values have Bonferroni's correction.
    """
    by_measure: dict[str, dict[str, Association]] = {measure: {} for measure in MEASURES}
    for measure, score in product(MEASURES, SCORE_NAMES):
        sets = rivals(groups, measure, score)
        measures = [rank for own in sets for rank in relative_ranks(own.measures)]
        scores = [rank for own in sets for rank in relative_ranks(own.scores)]
        if correlation := Association.of(measures, scores, len(sets), _TESTS):
            by_measure[measure][score] = correlation
    return by_measure


def gain_of_lowest(sets: list[Rivals]) -> Difference | None:
    """Find what the candidate of the lowest measure scores above the others of its set."""
    gains = []
    for own in sets:
        if not (is_lowest := own.measures == own.measures.min()).all():
            gains.append(own.scores[is_lowest].mean() - own.scores[~is_lowest].mean())
    if len(gains) < _LEAST_SETS:
        return None
    return Difference.paired(gains, [0.0] * len(gains), 0, 1 - 0.05 / len(MEASURES))


def relative_ranks(values: np.ndarray) -> np.ndarray:
    return rankdata(values) / (len(values) + 1)


def _identity(values: dict[str, float]) -> tuple[float, ...]:
    """The entropies are left out, as they change with the bins."""
    return tuple(values.get(name, 0) for name in ("kl", *SCORE_NAMES))
