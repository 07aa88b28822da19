import numpy as np
import pytest
from scipy.stats import spearmanr

from rarelab.evaluation.verdict import Association


@pytest.mark.parametrize(
    "scores, p_value",
    [([1, 2, 3, 4], 2 / 24), ([5, 4, 3, 2, 1], 2 / 120), ([0, 0, 0, 1], 1 / 2)],
)
def test_few_points_get_their_exact_p_value(scores, p_value):
    assert Association.of(list(range(len(scores))), scores).p_value == pytest.approx(p_value)


def test_more_points_get_a_p_value_that_repeats_and_is_near_the_approximate_one():
    measures, scores = np.random.default_rng(0).normal(size=(2, 18)).tolist()
    found = Association.of(measures, scores)
    assert found == Association.of(measures, scores)
    assert found.p_value == pytest.approx(spearmanr(measures, scores).pvalue, abs=0.02)
