import lightgbm
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rarelab.scoring.bulk_scoring import LeafMasks


def rows(rng, count, gaps):
    X = rng.normal(size=(count, 4)).round(1).astype(np.float32)
    X[:, 3] = rng.integers(0, 12 if gaps else 9, count)
    X[rng.random(count) < 0.1, 0] = np.nan
    return np.where(rng.random(X.shape) < gaps, np.float32("nan"), X)


@given(st.integers(0, 2**32 - 1), st.sampled_from([2, 8, 9, 31, 64]))
def test_the_masks_give_lightgbms_own_scores(seed, leaves):
    rng = np.random.default_rng(seed)
    X, new = rows(rng, 1_500, 0), rows(rng, 500, 0.1)
    y = X[:, 1] * X[:, 2] + np.isnan(X[:, 0]) + X[:, 3] % 3 + rng.normal(size=1_500) > 2
    settings = {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": 3, "verbose": -1}
    model = lightgbm.train(settings, lightgbm.Dataset(X, y, categorical_feature=[3]), 10)
    masks = LeafMasks.of(model.model_to_string())
    np.testing.assert_allclose(masks.log_odds(new), model.predict(new, raw_score=True), atol=1e-12)
