import subprocess
import sys
from pathlib import Path

import numpy as np
import polars
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.metrics import average_precision_score, get_scorer, make_scorer, recall_score
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import QUICK, failures, mixed_table, save_table, summary_of

import rarelab
from rarelab import RareLabClassifier, RareLabError

FRAME = mixed_table()
X, Y = FRAME.drop(columns="label"), FRAME["label"]
SMALL = {"n_trials": 2, "classifiers": ["logistic"], "folds": 3}


@pytest.mark.slow
@parametrize_with_checks(
    [RareLabClassifier(n_trials=1, samplers=["none"], classifiers=["logistic"], folds=2)],
    expected_failed_checks=lambda estimator: {
        f"check_sample_weight_equivalence_on_{kind}_data": "copies of a row change the folds"
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_pandas_and_polars_give_the_same_model_with_its_results():
    models = [RareLabClassifier(**SMALL).fit(rows, Y) for rows in (X, polars.from_pandas(X))]
    probability = models[0].predict_proba(X)
    np.testing.assert_array_equal(probability, models[1].predict_proba(polars.from_pandas(X)))
    model = models[0]
    assert list(model.classes_) == ["fine", "fraud"] and 0 < model.threshold_ < 0.5
    np.testing.assert_array_equal(
        model.predict(X) == "fraud", probability[:, 1] >= model.threshold_
    )
    assert len(model.leaderboard_) == 2 and model.best_params_["logistic.C"] == 0.1
    assert model.best_params_["sampler"] == model.leaderboard_["sampler"][0]


def test_the_rare_label_need_not_be_the_last():
    model = RareLabClassifier(**SMALL, min_recall=0.9).fit(X, Y == "fine")
    assert model.predict_proba(X)[:, 0].mean() == pytest.approx(0.1, abs=0.02)
    assert (~model.predict(X))[Y == "fraud"].mean() >= 0.85


def test_cross_validation_and_pipelines():
    model = RareLabClassifier(**SMALL)
    assert cross_val_score(model, X, Y, cv=2, scoring="roc_auc").min() > 0.9
    numbers = X[["a", "b"]].to_numpy()
    assert make_pipeline(StandardScaler(), model).fit(numbers, Y).score(numbers, Y) > 0.9


def test_the_users_own_samplers_classifier_and_scorer_on_two_threads():
    samplers = ["none", SMOTE(), RandomUnderSampler(), SMOTEENN()]
    scorer = make_scorer(recall_score, pos_label="fraud")
    model = RareLabClassifier(
        None, 6, samplers, [GaussianNB(), "logistic"], scorer, n_jobs=2, folds=3
    ).fit(X, Y)
    board = model.leaderboard_
    assert set(board["sampler"]) == {"none", "SMOTE", "RandomUnderSampler", "SMOTEENN"}
    assert set(board["classifier"]) == {"GaussianNB", "logistic"} and board["roc_auc"].min() > 0.8
    np.testing.assert_allclose(board["score"], board["recall"])
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(0.1, abs=0.03)


def test_a_scorer_that_takes_no_weights_can_judge_a_search_with_a_blend():
    def scorer(estimator, X, y):
        return average_precision_score(y == "fraud", estimator.predict_proba(X)[:, 1])

    frame = mixed_table(30_000, rate=0.01)[["a", "count", "label"]]  # long, so the blend thins it
    model = RareLabClassifier(None, 2, ["none"], ["logistic", "decision_tree"], scorer, folds=2)
    board = model.fit(frame.drop(columns="label"), frame["label"]).leaderboard_
    np.testing.assert_allclose(board["score"], board["pr_auc"], atol=1e-6)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"classifiers": [LinearSVC()]}, "predict_proba"),
        ({"metric": "nice"}, "scorer"),
        ({"samplers": "smot"}, "smote"),
    ],
)
def test_bad_settings_are_named(given, message):
    with pytest.raises(RareLabError, match=message):
        RareLabClassifier(n_trials=1, **given).fit(X, Y)


@pytest.mark.slow
def test_a_timed_fit_of_every_family_writes_nothing_prints_nothing_and_loads_no_mlflow(tmp_path):
    code = """
import sys, numpy as np, rarelab
X = np.random.default_rng(0).normal(size=(300, 3))
model = rarelab.RareLabClassifier(time_budget=6, folds=2).fit(X, X[:, 0] > 1)
assert "mlflow" not in sys.modules and model.score(X, X[:, 0] > 1) > 0.9
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (0, "", "", [])


def test_a_loaded_policy_is_an_unfitted_estimator_of_the_raw_frame(store):
    save_table()
    found = summary_of(
        "search",
        *QUICK,
        "--samplers",
        "cssmc",
        "--n-trials",
        1,
        "--drop",
        "b",
        "--min-recall",
        0.95,
    )
    policy = rarelab.load_policy("models:/rarelab-table@champion")
    assert not hasattr(policy, "classes_") and Path("table.csv").exists()
    assert policy.policies == [found["best"] | {"weight": 1.0}]
    model = clone(policy).fit(X, Y)
    np.testing.assert_array_equal(model.predict_proba(X), model.predict_proba(X.assign(b=0.0)))
    assert (model.predict(X) == "fraud")[Y == "fraud"].mean() > 0.85
    assert cross_val_score(policy, X, Y, cv=2, scoring="roc_auc").min() > 0.8


@pytest.mark.slow
@pytest.mark.parametrize(
    "metric", ["average_precision", "recall", get_scorer("f1"), make_scorer(recall_score)], ids=str
)
def test_a_scorer_measures_the_rare_label_however_that_is_written(metric):
    X, y = make_classification(400, 6, weights=[0.9], class_sep=0.6, random_state=0)
    given = {"n_trials": 1, "samplers": ["none"], "classifiers": ["logistic"], "n_jobs": 1}
    scores = [
        RareLabClassifier(metric=metric, **given).fit(X, np.array(labels)[y]).best_score_
        for labels in ([0, 1], [1, 0], ["sound", "broken"])
    ]
    assert scores == pytest.approx([scores[0]] * 3) and scores[0] < 0.85


@pytest.mark.slow
def test_a_scorer_that_gives_nan_fails_only_its_trial():
    def scorer(model, X, y):
        probability = model.predict_proba(X)[:, 1]
        return np.nan if len(set(probability)) < 40 else average_precision_score(y, probability)

    frame = mixed_table()
    X, y = frame[["a", "count"]], frame["label"] == "fraud"
    given = {"samplers": "none", "n_trials": 4, "metric": scorer, "random_state": 0}
    model = RareLabClassifier(classifiers=["decision_tree", "logistic"], **given).fit(X, y)
    states = model.leaderboard_.groupby("classifier")["state"].first().to_dict()
    assert states == {"logistic": "complete", "decision_tree": "failed"}
    with pytest.raises(RareLabError, match="the scorer gave NaN"):
        RareLabClassifier(classifiers="decision_tree", **given).fit(X, y)


def test_several_classes_keep_the_order_and_the_type_of_their_labels():
    frame, fresh = failures(), failures(3_000, seed=1)
    numbers = {"fine": 30, "hot": 10, "over load": 40, "worn": 20}
    model = RareLabClassifier(n_trials=4, classifiers=["logistic"], folds=3)
    model.fit(frame.drop(columns="label"), frame["label"].map(numbers))
    rows, y = fresh.drop(columns="label"), fresh["label"].map(numbers)
    assert list(model.classes_) == [10, 20, 30, 40] and (model.predict(rows) == y).mean() > 0.85
    for label, probability in zip(model.classes_, model.predict_proba(rows).T, strict=True):
        assert average_precision_score(y == label, probability) > 0.6
