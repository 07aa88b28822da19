import numpy as np
import pytest
from scipy.special import expit
from support import mixed_table, model_of, prepared

from rarelab.classifiers import CLASSIFIERS
from rarelab.runtime.predictor import Predictor

QUICK = {"learning_rate": 0.2, "trees": 20}


@pytest.mark.parametrize(
    ("classifier", "settings"),
    [
        *((name, {}) for name in CLASSIFIERS),
        ("logistic", {"kernel": "rbf"}),
        ("logistic", {"splines": True, "pairs": True}),
        ("mlp", {"networks": 2, "splines": True}),
        ("lightgbm", {"pairs": True}),
    ],
)
def test_a_stored_model_scores_as_it_did_in_its_test(classifier, settings, tmp_path):
    frame = mixed_table().rename(columns={"a": "distance, km", "b": "a[0]", "colour": "색깔"})
    frame["shop"] = [f"s{n % 150}" for n in range(600)]
    frame["near"] = frame["distance, km"] + np.random.default_rng(0).normal(size=600)
    model = model_of(frame, "hard_negative", classifier, QUICK | settings, refit=False)
    model.predictor.save(tmp_path)
    served = Predictor.load(tmp_path).predict(frame.iloc[prepared(frame).data.split.held_out])
    np.testing.assert_allclose(served["probability"], model.test.probability, atol=1e-5)
    assert model.test.scores["roc_auc"] > 0.7


def test_catboosts_trees_as_arrays_give_catboosts_own_scores():
    import catboost

    from rarelab.classifiers.catboost import _stored
    from rarelab.runtime.scorers import oblivious_log_odds

    X = np.random.default_rng(0).normal(size=(500, 4)).astype("float32").round(1)
    y = X[:, 0] * X[:, 1] > 0.3
    own = catboost.CatBoostClassifier(40, depth=8, verbose=False, allow_writing_files=False).fit(
        X, y
    )
    found = expit(oblivious_log_odds(_stored(own, 8, 0.0), X))
    np.testing.assert_allclose(found, own.predict_proba(X)[:, 1], atol=1e-6)
