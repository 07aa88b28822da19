import numpy as np
import pandas as pd
import pytest
from support import model_of

from rarelab.runtime.features import kept_with_pairs
from rarelab.runtime.predictor import Predictor
from rarelab.training.pairs import related_pairs


def test_only_related_numbers_are_paired_and_the_closest_come_first():
    a, b, c, d, e = np.random.default_rng(0).normal(size=(5, 500))
    code = (a * 10).round() + 50
    X = np.column_stack([a, b, a + c, -np.exp(b + d / 100), e, a > 0, code])
    X[::50, 1] = np.nan
    assert related_pairs(X, np.arange(7) == 6).tolist() == [[1, 3], [0, 2]]
    assert related_pairs(X, np.arange(7) > 0).shape == (0, 2)


def test_a_ratio_to_zero_and_an_overflow_are_missing():
    values = np.array([[6, 2], [1, 0], [2.0**100, 2.0**100]], dtype=np.float32)
    made = kept_with_pairs(values, {"pairs": np.array([[0, 1]])})
    np.testing.assert_array_equal(made[:, 2:], [[3, 12, 4], [np.nan, 0, 1], [1, np.nan, 0]])
    assert made.dtype == np.float32


@pytest.mark.slow
@pytest.mark.parametrize("classifier", ["lightgbm", "xgboost", "catboost", "random_forest"])
def test_pairs_find_a_label_that_lies_in_a_ratio_and_are_stored(classifier, tmp_path):
    rng = np.random.default_rng(0)
    income, share = rng.lognormal(8, 1, 900), rng.uniform(0.9, 1.0, 900)
    frame = pd.DataFrame({"income": income, "spent": income * share, "label": share > 0.99})
    plain, paired = (
        model_of(
            frame, "none", classifier, {"pairs": on, "trees": 30, "learning_rate": 0.2}, refit=False
        )
        for on in (False, True)
    )
    assert plain.test.scores["pr_auc"] < 0.6 and paired.test.scores["pr_auc"] > 0.95
    paired.predictor.model.save(tmp_path)
    rows = pd.DataFrame({"spent": [995.0, 920.0], "income": [1_000, 1_000]})
    assert Predictor.load(tmp_path).predict(rows)["prediction"].tolist() == [True, False]
