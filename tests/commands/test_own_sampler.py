import sys
from pathlib import Path

import mlflow
import numpy as np
import pytest
from sklearn.base import BaseEstimator
from support import (
    QUICK,
    TABLE,
    all_runs,
    children,
    codes,
    mixed_table,
    prepared,
    refusal,
    save_table,
    summary_of,
)

from rarelab.dimensions import Choice, Interval, dimension_of
from rarelab.samplers.own import from_sampler

MODULE = """
import numpy as np

open("imported", "w").close()


class EveryNth:
    def __init__(self, step=2, ratio="unused", draws=None):
        self.step = step

    def fit_resample(self, X, y):
        if self.step == 13:
            raise KeyError("unlucky")
        kept = (y == 1) | (np.arange(len(y)) % self.step == 0)
        return X[kept], y[kept]


class Returns:
    def __init__(self, what):
        self.what = what

    def fit_resample(self, X, y):
        self.sample_weight_ = -np.ones(len(y)) if self.what == "weights" else None
        return {
            "nothing": None,
            "short": (X, y[:-1]),
            "narrow": (X[:, 1:], y),
            "labels": (X, y + 1),
            "one_class": (X[y == 0], y[y == 0]),
            "nan": (X * np.nan, y),
        }.get(self.what, (X, y))
"""
OWN = "my_samplers:EveryNth"


@pytest.fixture
def folder(store, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    save_table()
    Path("my_samplers.py").write_text(MODULE)
    yield
    forget()


def forget():
    sys.modules.pop("my_samplers", None)
    Path("imported").unlink(missing_ok=True)


def test_it_is_searched_and_registered_and_imported_only_when_named(folder, store):
    Path("own.yaml").write_text(
        f"samplers: {OWN}\nparams:\n  EveryNth:\n    step: 2:6\n    ratio: half\n    draws: none\n"
    )
    search = ["search", *QUICK, "--config", "own.yaml", "--study-name", "own"]
    assert summary_of(*search, "--n-trials", 4)["best"]["sampler"] == OWN
    found = summary_of(*search, "--n-trials", 7)
    runs = [
        run.data for run in children(store, found["run_id"]) if run.data.params["sampler"] == OWN
    ]
    assert len({run.params["step"] for run in runs}) > 1 and "report_incomplete" not in codes(found)
    for run in runs:
        kept = 30 + 270 / int(run.params["step"])
        assert run.metrics["train_rows"] == pytest.approx(kept, abs=8) and run.metrics["kl"] > 0

    forget()
    model, data = ["--model", found["model_uri"]], ["--data", "table.csv"]
    assert len(mlflow.pyfunc.load_model(found["model_uri"]).predict(mixed_table())) == 600
    summary_of("evaluate", *model, *data)
    again = [["register", "--run-id", found["run_id"]], ["retrain", *model, *data]]
    for arguments in again:
        assert f"pass --samplers {OWN}." in refusal(*arguments)
    assert not Path("imported").exists()
    for arguments in again:
        assert summary_of(*arguments, "--samplers", OWN)["best"]["sampler"] == OWN


def test_compare_runs_each_value_in_workers_and_tells_of_one_that_raises(folder):
    given = ["--samplers", f"{OWN},imblearn.over_sampling:SMOTE", "--params", "step=2,13"]
    found = summary_of("compare", *TABLE, *given, "--classifier", "logistic", "--repeats", 1)
    states = {row["label"]: row["state"] for row in found["samplers"]}
    assert states == {
        "none": "complete",
        f"{OWN} step=2": "complete",
        f"{OWN} step=13": "failed",
        "imblearn.over_sampling:SMOTE": "complete",
    }
    assert "its fit_resample raised KeyError: 'unlucky'" in found[
        "output"
    ] and "report_incomplete" not in codes(found)


def test_a_missing_class_and_nonsense_are_refused_before_any_run(folder, store):
    for name, params, said in [
        ("no_such:Class", "", "No module named 'no_such'"),
        ("my_samplers:Missing", "", "has no attribute 'Missing'"),
        ("my_samplers:np", "", "not a class with a method fit_resample"),
        (OWN, "EveryNth.stpe=2", "Did you mean 'EveryNth.step'"),
        ("my_samplers:Returns", "", "missing 1 required positional argument: 'what'"),
        ("my_samplers:Returns", "what=nothing", "returned a NoneType"),
        ("my_samplers:Returns", "what=short", "450 rows with 449 labels"),
        ("my_samplers:Returns", "what=narrow", "where it was given 7 columns"),
        ("my_samplers:Returns", "what=labels", "labels other than 0 and 1"),
        ("my_samplers:Returns", "what=one_class", "no row of one class"),
        ("my_samplers:Returns", "what=nan", "NaN or infinite"),
        ("my_samplers:Returns", "what=weights", "sample_weight_ is not a positive number"),
    ]:
        given = ["--samplers", name, "--params", params, "--n-trials", 2]
        assert said in refusal("search", *QUICK, *given)
    assert not all_runs(store)


class Shuffled(BaseEstimator):
    def fit_resample(self, X, y):
        rows = np.random.default_rng(0).permutation(len(y))[: len(y) // 2]
        return np.vstack([X[rows], X[y == 1][:3] + 0.01]), np.append(y[rows], [1, 1, 1])


def test_returned_rows_are_the_tables_own_with_their_missing_cells():
    population = prepared().folds.fold(0).population
    resample = from_sampler(Shuffled()).resample(population, {}, np.random.default_rng(0))
    values, y, _ = resample.training_set(population)
    rows = np.random.default_rng(0).permutation(len(population.y))[: len(population.y) // 2]
    rows = rows[np.argsort(population.y[rows], kind="stable")]
    assert np.isnan(values).any() and y.sum() == population.y[rows].sum() + 3
    np.testing.assert_array_equal(values[:-3], population.columns.values[rows])


@pytest.mark.parametrize(
    ("text", "dimension"),
    [
        ("2:8", Interval(2, 8, 4, least=-np.inf)),
        ("0:0.5", Interval(0.0, 0.5, 0.25, log=False, least=-np.inf)),
        ("auto,0.5,3,None,true", Choice(("auto", 0.5, 3, None, True))),
        ("a:b", Choice(("a:b",))),
    ],
)
def test_a_parameters_type_is_read_from_its_text(text, dimension):
    assert dimension_of(text) == dimension
