"""RareLabClassifier among scikit-learn's own tools: weights, attributes, sparse rows, warnings."""

import pickle
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from support import mixed_table

from rarelab import RareLabClassifier, RareLabError
from rarelab.errors import Notice
from rarelab.estimators import base, searched
from rarelab.sources import limits
from rarelab.sources.payments_log import payments_log

FRAME = mixed_table()
X, Y = FRAME.drop(columns=["id", "label"]), FRAME["label"]
ONE = {"n_trials": 1, "samplers": ["none"], "classifiers": ["logistic"], "folds": 3}
WEIGHTS = np.where(Y == "fraud", 1.0, 10.0)  # as if the table had a tenth of the negatives


def test_weights_set_the_base_rate():
    probability = (
        RareLabClassifier(**ONE, params={"C": 10}).fit(X, Y, WEIGHTS).predict_proba(X)[:, 1]
    )
    assert np.average(probability, weights=WEIGHTS) == pytest.approx(60 / 5_460, rel=0.25)


def test_rows_that_weigh_nothing_are_not_learnt_from():
    rows, labels = pd.concat([X, X.assign(a=-X["a"])]), pd.concat([Y, Y])
    weights = np.repeat([1, 0], len(X))
    model = RareLabClassifier(**ONE).fit(rows, labels, sample_weight=list(weights))
    assert model.best_score_ > 0.7 and model.feature_importances_.argmax() == 0


@pytest.mark.parametrize("routing", [False, True])
def test_weights_reach_it_through_other_estimators(routing):
    expected = RareLabClassifier(**ONE).fit(X, Y, WEIGHTS).predict_proba(X)
    with sklearn.config_context(enable_metadata_routing=routing):
        model = RareLabClassifier(**ONE)
        if routing:
            model.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        in_pipeline = "sample_weight" if routing else "rarelabclassifier__sample_weight"
        for outer, name in [
            (make_pipeline(FunctionTransformer(), model), in_pipeline),
            (GridSearchCV(model, {"blend": [False]}, cv=2), "sample_weight"),
            (VotingClassifier([("ours", model)], voting="soft"), "sample_weight"),
        ]:
            found = outer.fit(X, Y, **{name: WEIGHTS}).predict_proba(X)
            np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_attributes_describe_the_trials_and_the_model_that_predicts():
    given = {"n_trials": 6, "classifiers": ["logistic", "lightgbm"], "samplers": ["none", "cssmc"]}
    model = pickle.loads(pickle.dumps(RareLabClassifier(folds=3, **given).fit(X, Y)))
    stored = [member.weight for member in model._predictor.model.members]
    assert list(model.members_["weight"]) == sorted(stored, reverse=True)
    assert list(model.members_) == ["sampler", "classifier", "params", "weight"]
    results, board = pd.DataFrame(model.cv_results_), model.leaderboard_.sort_values("trial")
    assert results["params"][results["rank_test_score"].argmin()] == model.best_params_
    expected = board["pr_auc"].where(board["state"] == "complete")
    np.testing.assert_allclose(results["mean_test_score"], expected)
    np.testing.assert_allclose(results["split0_test_score"], board["first_fold_pr_auc"])
    assert list(results["param_clusters"].notna()) == list(board["sampler"] == "cssmc")
    importances = pd.Series(model.feature_importances_, model.feature_names_in_)
    assert importances.sum() == pytest.approx(1)
    assert (importances.idxmax(), importances.idxmin()) == ("a", "count")


def test_importances_cover_every_column_and_can_select_features():
    rows = np.random.default_rng(0).normal(size=(800, 80))
    labels = rows[:, 70] - rows[:, 3] > 1.7
    selector = SelectFromModel(RareLabClassifier(**ONE), threshold=0.1).fit(rows, labels)
    assert list(selector.get_support(indices=True)) == [3, 70]
    assert selector.estimator_.feature_importances_.all()
    assert not hasattr(RareLabClassifier(), "feature_importances_")


def test_costs_set_the_threshold_by_numbers_or_by_a_column():
    flagged = [
        RareLabClassifier(**ONE, cost_false_alarm=1, cost_miss=cost)
        .fit(rows := X.assign(loss=30.0), Y)
        .predict(rows)
        == "fraud"
        for cost in (1, 30, "loss")
    ]
    assert flagged[1].mean() > 2 * flagged[0].mean() and (flagged[1] == flagged[2]).mean() > 0.9


@pytest.mark.slow
def test_a_log_gets_its_history_and_a_constraint_holds():
    log = payments_log(days=90, cards=150, terminals=100).drop(columns="channel")
    labels, is_new = log.pop("fraud"), log["time"] > "2025-03-20"
    given = ONE | {
        "classifiers": ["lightgbm", "mlp"],
        "time_column": "time",
        "increasing": ["amount"],
    }
    plain = RareLabClassifier(**given)
    model = clone(plain).set_params(entities=["card"], windows=["1d", "30d"], time_gap="2d")
    with pytest.warns(UserWarning, match="mlp is skipped, because only models of trees"):
        scores = [
            m.fit(log[~is_new], labels[~is_new]).predict_proba(log[is_new])[:, 1]
            for m in (plain, model)
        ]
    without, with_history = (average_precision_score(labels[is_new], each) for each in scores)
    assert with_history > 1.5 * without
    assert log.columns[model.feature_importances_.argmax()] == "amount"
    one = log[is_new].head(1)
    rising = model.predict_proba(pd.concat([one] * 20).assign(amount=np.geomspace(1, 999, 20)))[
        :, 1
    ]
    assert np.diff(rising).min() >= 0 and rising[-1] > rising[0]


def test_an_arrays_columns_go_by_their_position():
    codes = np.random.default_rng(0).integers(12, size=600)
    rows, labels = np.column_stack([X["a"], codes]), codes % 6 == 2
    assert RareLabClassifier(**ONE, categorical=[1]).fit(rows, labels).best_score_ > 0.99
    model = RareLabClassifier(**ONE | {"classifiers": "xgboost"}, decreasing=[0]).fit(rows, Y)
    assert np.diff(model.predict_proba([[a, 1] for a in np.linspace(-3, 3, 20)])[:, 1]).max() <= 0


def test_sparse_rows_give_the_model_of_their_dense_form(monkeypatch):
    monkeypatch.setattr(base, "_PIECE_CELLS", 1_000)
    rows = X[["colour", "count"]].assign(a=X["a"].round())
    found = [
        make_pipeline(OneHotEncoder(sparse_output=kind), RareLabClassifier(**ONE)).fit(rows, Y)
        for kind in (True, False)
    ]
    np.testing.assert_allclose(*(model.predict_proba(rows) for model in found))
    np.testing.assert_array_equal(*(model.predict(rows) for model in found))


def test_sparse_rows_beyond_the_memory_limit_are_refused_before_they_are_made_dense(monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 8e9)
    with pytest.raises(RareLabError, match="made dense, has 20,000 columns.*GB"):
        RareLabClassifier(**ONE).fit(sparse.eye(10**6, 20_000), np.arange(10**6) % 9 == 0)


@pytest.mark.slow
def test_the_warnings_are_those_of_the_model_that_predicts(monkeypatch):
    def with_a_notice_for_each_role(*arguments, run_search=searched.run_search):
        result = run_search(*arguments)
        roles = result.models.items()
        own = {
            role: replace(m, notices=[Notice("", f"{role}: --time-budget")]) for role, m in roles
        }
        return replace(result, models=own)

    monkeypatch.setattr(searched, "run_search", with_a_notice_for_each_role)
    given = ONE | {"n_trials": 3, "classifiers": ["logistic", "lightgbm"]}
    with warnings.catch_warnings(record=True, action="always") as caught:
        RareLabClassifier(**given).fit(X, Y)
    said = [str(each.message) for each in caught]
    assert said == ["winner: `time_budget`"]


def test_the_estimator_refuses_and_warns_of_the_rows_that_predict_does():
    frame = mixed_table(800).drop(columns="id")
    X, y = frame.drop(columns="label"), frame["label"]
    model = RareLabClassifier(n_trials=1, samplers=["none"], classifiers=["logistic"]).fit(X, y)
    with pytest.raises(ValueError, match="In X: Every cell is empty in the column 'a'"):
        model.predict(X.assign(a=np.nan))
    with pytest.warns(UserWarning, match="Cells are empty in the column 'count'"):
        model.predict(X.assign(count=np.nan))
    with pytest.warns(UserWarning, match="levels that training never saw in the column 'colour'"):
        model.predict_proba(X.assign(colour="pink"))
