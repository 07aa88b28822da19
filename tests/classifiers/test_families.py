import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification
from support import mixed_table, model_of, prepared, trial_of

from rarelab.classifiers import CLASSIFIERS
from rarelab.columns.rows import Rows
from rarelab.runtime.predictor import Predictor
from rarelab.samplers.view import evenly_spaced
from rarelab.search.space import SearchSpace
from rarelab.settings import SearchSettings
from rarelab.training.fit import draw, fit_policy
from rarelab.training.folds import FoldSet, Kinds

QUICK = {"learning_rate": 0.2, "trees": 20}


@pytest.mark.slow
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
    model.predictor.model.save(tmp_path)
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("classifier", "kind"), [("lightgbm", "flag"), ("lightgbm", "level"), ("logistic", "level")]
)
def test_a_rare_value_that_marks_positives_survives_on_a_long_table(classifier, kind):
    rng, rows = np.random.default_rng(0), 500_000
    marked, y = np.zeros((2, rows), dtype=np.int8)
    marked[
        rng.choice(np.setdiff1d(np.arange(rows), evenly_spaced(np.arange(rows), 20_000)), 24)
    ] = 1
    y[rng.choice(rows, 24)] = 1
    values = np.column_stack([marked, rng.normal(size=rows)]).astype(np.float32)
    first = {"kind": "number"} if kind == "flag" else {"kind": "category", "levels": ["a", "b"]}
    folds = FoldSet(Rows(values, y | marked), [first, {"kind": "number"}], [], 0, 0)
    fold = folds.fold_of(folds.rows, folds.rows, None)
    settings = SearchSpace.of(folds.rows.shape(), ["none"], [classifier], SearchSettings(), Kinds())
    policy = settings.policy(
        "none", classifier, {}, {"learning_rate": 0.2, "reg_lambda": 1, "C": 10}
    )
    fit = fit_policy(fold, policy, draw(fold, policy), rounds=15)
    assert fit.probability[marked == 1].min() > np.quantile(fit.probability, 0.999)
    assert classifier == "lightgbm" or 1 in fit.fits[0]["scaling"]["one_hot_levels"]


@pytest.mark.slow
@pytest.mark.parametrize("sampler", ["hard_negative", "cssmc"])
def test_a_forest_loses_nothing_by_an_undersamplers_weights(sampler):
    X, y = make_classification(
        20_000, 8, n_informative=5, weights=[0.994], flip_y=0, class_sep=1.5, random_state=0
    )
    problem = prepared(
        pd.DataFrame(X).assign(label=y),
        samplers=sampler,
        classifiers="random_forest",
        params="trees=40",
    )

    def score(weighted):
        policy = problem.space.policy(
            sampler, "random_forest", {"sample_size": 300, "weighted": weighted}
        )
        return trial_of(problem, policy).outcome.metrics["pr_auc"]

    assert score(True) > score(False) - 0.05
