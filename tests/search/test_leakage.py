from dataclasses import replace

import numpy as np
import pytest
from support import mixed_table, prepared

import rarelab
from rarelab.cache import Cache
from rarelab.samplers.table import SAMPLERS
from rarelab.training.fit import draw


@pytest.mark.slow
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_no_validation_row_reaches_a_sampler(sampler):
    frame = mixed_table().assign(shop=[f"s{n % 40}" for n in range(600)])
    frame["note"] = [f"w{n % 7} and x{n % 11} or y{n % 13}" for n in range(600)]
    problem = prepared(frame)
    folds, rows = problem.folds, problem.folds.rows
    held_out, values, y = folds.splits[0].held_out, rows.values.copy(), rows.y.copy()
    values[held_out, :3], values[held_out, 3:], y[held_out] = 1e6, 0, 1 - y[held_out]
    poisoned = replace(folds, rows=replace(rows, values=values, y=y), cache=Cache())
    policy = problem.space.policy(sampler, "logistic")
    drawn = [draw(f.fold(0), policy).training_set(f.fold(0).population) for f in (folds, poisoned)]
    np.testing.assert_equal(*drawn)


def test_other_test_rows_change_no_choice_and_a_seed_repeats(store):
    train, test = mixed_table(), mixed_table(200, seed=1)
    other = mixed_table(300, 0.4, seed=2).assign(a=lambda rows: -50 * rows["a"], colour="blue")
    settings = {"n_trials": 12, "samplers": "none,cssmc", "classifiers": "logistic,decision_tree"}
    first, second = (
        rarelab.search(train, "label", test_data=t, folds=3, **settings) for t in (test, other)
    )
    varying = ["run_id", "fit_seconds", "scoring_ms"]
    assert len(first.leaderboard) == 12
    assert first.leaderboard.drop(columns=varying).equals(second.leaderboard.drop(columns=varying))
    assert first.model.predict(test).equals(second.model.predict(test))
    scores = [store.get_run(found.run_id).data.metrics for found in (first, second)]
    assert scores[0]["threshold"] == scores[1]["threshold"]
    assert scores[0]["test_roc_auc"] > 0.9 > 0.5 > scores[1]["test_roc_auc"]
    assert store.get_model_version_by_alias("rarelab-dataframe", "champion").run_id == first.run_id
