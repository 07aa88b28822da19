import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.columns.inclusion import Inclusion
from rarelab.plan.reducing.importance import ImportanceRule


def drawn(chances, y, rng):
    draws = rng.random(len(y))
    kept = np.flatnonzero(draws < chances)
    return kept, Inclusion.of(chances[kept], draws[kept], y[kept], np.bincount(y))


@given(st.integers(0, 2**32 - 1), st.integers(100, 3_000), st.floats(0.1, 4))
def test_the_chances_keep_the_size_that_was_asked_for(seed, size, spread):
    rng = np.random.default_rng(seed)
    y, importance = (np.arange(5_000) < 50).astype(int), rng.lognormal(0, spread, 5_000)
    chances = ImportanceRule.for_sizes(np.array([size, 50]), y, importance, np.ones(5_000), 0.4)(
        y, importance
    )
    assert np.bincount(y, chances.clip(max=1)) == pytest.approx([size, 50], rel=0.01)
    assert chances[y == 0].min() >= 0.35 * size / 4_950


def test_a_thinned_sample_has_its_size_and_unbiased_weights():
    rng, y = np.random.default_rng(0), np.arange(4_000) % 2
    values = rng.lognormal(size=4_000)
    totals = []
    for _ in range(300):
        kept, inclusion = drawn(0.1 + values / 5, y, rng)
        places, thinned = inclusion.thinned(y[kept], np.array([150, 300]))
        assert np.bincount(y[kept][places]).tolist() == [150, 300]
        assert thinned.sampling_weights.sum() == pytest.approx(4_000)
        totals.append(thinned.sampling_weights @ values[kept][places])
    assert np.mean(totals) == pytest.approx(values.sum(), rel=0.01)
