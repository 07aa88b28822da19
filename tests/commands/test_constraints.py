"""Monotone constraints, as a property of the stored model on random rows."""

import mlflow
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TABLE, model_of, refusal, save_table, summary_of

import rarelab
from rarelab.classifiers import CLASSIFIERS
from rarelab.history.reading import with_history
from rarelab.runtime.features import dense
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.recipe import Recipe
from rarelab.sources.opening import open_source
from rarelab.sources.payments_log import payments_log

CONSTRAINTS = {"increasing": "rate,opened", "decreasing": "income"}
FLAGS = ["--increasing", "rate,opened", "--decreasing", "income"]
GRIDS = {
    "rate": np.linspace(-4, 4, 30),
    "income": np.geomspace(1e6, 1e2, 30),
    "opened": pd.date_range("2019-10-01", periods=30, freq="413h"),
}
MONOTONE = [name for name, kind in CLASSIFIERS.items() if kind.is_monotone]


def loans(rows=900, seed=0):
    """The risk goes up and down along each constrained column, and with a ratio of one."""
    rng = np.random.default_rng(seed)
    rate, income, days = (
        rng.normal(size=rows),
        rng.lognormal(10, 1, rows),
        rng.integers(400, size=rows),
    )
    debt, opened = (
        income * rng.lognormal(0, 0.5, rows),
        pd.Timestamp("2020") + pd.to_timedelta(days, "D"),
    )
    risk = rate + 2 * np.sin(3 * rate) - 2 * np.log(debt / income) - np.log(income) + days / 200
    risk += 2 * (opened.day_of_week == 2) + rng.normal(size=rows)
    frame = pd.DataFrame(
        {"home": rng.choice(["own", "rent"], rows), "opened": opened, "debt": debt}
    )
    frame = frame.assign(rate=np.where(rng.random(rows) < 0.05, np.nan, rate), income=income)
    return frame.assign(label=(risk > np.quantile(risk, 0.85)).astype(int))


def steps(score, rows, name, grid):
    """Each row's changes in probability, as one column goes along a grid."""
    changed = rows.loc[rows.index.repeat(len(grid))].assign(**{name: np.tile(grid, len(rows))})
    return np.diff(np.asarray(score(changed)).reshape(len(rows), len(grid)))


def assert_monotone(score, seed=1):
    rows = loans(40, seed).drop(columns="label")
    for name, grid in GRIDS.items():
        assert steps(score, rows, name, grid).min() >= -1e-9, name
    assert steps(score, rows, "rate", GRIDS["rate"]).max() > 0.001


def scorer(model):
    return lambda rows: model.predict(rows)["probability"]


@pytest.fixture(scope="module", params=MONOTONE)
def stored(request, tmp_path_factory):
    settings = {"pairs": True, "trees": 20, "learning_rate": 0.2}
    model = model_of(loans(), "hard_negative", request.param, settings, **CONSTRAINTS)
    model.predictor.model.save(folder := tmp_path_factory.mktemp("model"))
    return Predictor.load(folder)


@pytest.mark.slow
@given(seed=st.integers(1, 10**6))
def test_each_classifier_that_says_so_keeps_the_constraints(stored, seed):
    assert_monotone(scorer(stored), seed)


def test_drawing_outliers_in_keeps_their_order():
    state = model_of(loans(), "none", "decision_tree", **CONSTRAINTS).predictor.model
    values = np.tile(np.geomspace(1, 1e12, 5_000, dtype=np.float32)[:, None], 9)
    scaling = state.fits[0]["scaling"]
    assert np.diff(dense(values, scaling)[:, :8], axis=0).min() >= 0
    assert np.diff(dense(values, scaling | {"keeps_order": False})[:, :8], axis=0).min() < 0


@pytest.mark.slow
def test_without_constraints_each_column_breaks_them():
    score, rows = (
        scorer(model_of(loans(), "none", "lightgbm", {"pairs": True}).predictor),
        loans(40, 1),
    )
    assert all(steps(score, rows, name, grid).min() < -0.001 for name, grid in GRIDS.items())


def test_every_registered_model_keeps_them_and_so_do_retrain_and_load_policy(store):
    frame = save_table(loans())
    own = ["--samplers", "none,smote", "--classifiers", "lightgbm,xgboost,logistic", "--folds", 3]
    found = summary_of("search", *TABLE, *FLAGS, *own, "--n-trials", 5, "--study-name", "loans")
    assert "logistic is skipped, because only models of trees" in found["output"]
    card = store.get_model_version_by_alias("rarelab-table", "champion").description
    assert "only rise with 'opened' and 'rate', and only fall with 'income'" in card
    again = summary_of("retrain", "--model", found["blend_uri"], "--data", "table.csv")
    for uri in {found[f"{role}_uri"] for role in ("model", "blend", "resampled")} | {
        again["model_uri"]
    }:
        assert_monotone(scorer(mlflow.pyfunc.load_model(uri)))
    policy = rarelab.load_policy(found["model_uri"]).fit(
        frame.drop(columns="label"), frame["label"]
    )
    assert_monotone(lambda rows: policy.predict_proba(rows)[:, 1])
    said = refusal("search", *TABLE, *FLAGS[:2], *own, "--n-trials", 6, "--study-name", "loans")
    assert "--decreasing: ['income'] then, [] now" in said


def test_a_reduced_table_keeps_them(small_limits):
    model = model_of(loans(12_000), "none", "lightgbm", {"learning_rate": 0.2}, **CONSTRAINTS)
    assert model.held_out.inclusion
    assert_monotone(scorer(model.predictor))


def test_the_history_columns_of_a_constrained_column_follow_it():
    log = payments_log(days=60, cards=100, terminals=50).rename(columns={"fraud": "label"})
    given = {"entities": "card", "time_column": "time", "decreasing": "amount"}  # against the truth
    predictor = model_of(log, "none", "lightgbm", **given).predictor

    def score(rows):
        readers = open_source(rows), open_source(log)
        ready = with_history(
            readers[0], Recipe.of_model(predictor.model), [readers[1]]
        ).source.whole()
        return predictor.predict(ready)["probability"]

    rows = log.drop_duplicates("card").assign(time=pd.Timestamp("2025-03-02"))
    assert steps(score, rows, "amount", np.geomspace(1, 2_000, 20)).max() <= 1e-9


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["--increasing", "rat"], "there is no column 'rat'. Did you mean 'rate'?"),
        (["--decreasing", "home"], "'home', which is read as a category"),
        (["--increasing", "label"], "does not learn from that column (target)"),
        (["--increasing", "rate", "--drop", "rate"], "(dropped)"),
        (["--increasing", "rate", "--decreasing", "RATE"], "cannot be both"),
        (["--increasing", "rate", "--classifiers", "mlp,knn"], "mlp and knn cannot keep"),
    ],
)
def test_a_constraint_that_cannot_hold_is_refused(store, given, message):
    save_table(loans())
    assert message in refusal("search", *TABLE, *given)
