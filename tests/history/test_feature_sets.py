"""A log's ids and its history are each used only as far as the folds bear them out."""

import numpy as np
import pandas as pd
import pytest
from support import model_of, prepared

from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import InProcess
from rarelab.search.run import run_search

LOG = {"time_column": "day", "time_gap": "1", "entities": ["app", "ip"], "windows": ["3", "10"]}


def clicks(rows=3_000, seed=0):
    """An ip's number tells its age, which decides the label. No ip has much of a history."""
    rng = np.random.default_rng(seed)
    ip, size = rng.integers(2_000, size=rows), rng.normal(size=rows)
    risk = ip / 200 + size + rng.logistic(size=rows) / 3
    frame = pd.DataFrame({"day": np.arange(rows) // 50, "ip": ip, "size": size})
    apps = [f"app {n}" for n in rng.integers(5, size=rows)]
    return frame.assign(app=apps, label=(risk > 9.5).astype(int))


@pytest.mark.parametrize(
    ("features", "unused"), [("all", None), ("own", "is_history"), ("no_ids", "is_id")]
)
@pytest.mark.parametrize("classifier", ["lightgbm", "logistic"])
def test_a_model_scores_by_its_own_set_of_columns(classifier, features, unused):
    settings = {"features": features, "pairs": True, "learning_rate": 0.2}
    problem = prepared(clicks(), **LOG)
    predictor = model_of(clicks(), "none", classifier, settings, **LOG).predictor
    values, columns = problem.data.rows.values[-300:], predictor.model.columns
    for flag in ("is_history", "is_id"):
        is_changed = [bool(column.get(flag)) for column in columns]
        changed = np.where(is_changed, values[::-1], values)
        is_same = np.array_equal(predictor.probability(changed), predictor.probability(values))
        assert is_same == (flag == unused)


@pytest.mark.slow
def test_a_search_with_history_is_as_good_as_one_without():
    given = {"samplers": "none", "classifiers": "logistic", "n_trials": 4}
    with_history, without = (
        run_search(prepared(clicks(), **given, **log), InProcess(1), TimeBudget())
        for log in (LOG, {"time_column": "day", "time_gap": "1"})
    )
    assert {t.policy.features for t in with_history.finished.complete} == {"all", "own", "no_ids"}
    scores = [result.models["winner"].test.scores["pr_auc"] for result in (with_history, without)]
    assert scores[0] > scores[1] - 0.02 > 0.6


def test_an_id_that_is_no_number_is_scored_like_a_missing_one():
    problem = prepared(clicks(), **LOG)
    predictor = model_of(clicks(), **LOG).predictor
    rows = problem.data.first_rows.astype({"ip": object})
    odd, missing = (predictor.predict(rows.assign(ip=cell)) for cell in ("new-7", None))
    pd.testing.assert_frame_equal(odd, missing)
