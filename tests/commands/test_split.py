"""A split that RareLab has chosen, through the life of a model."""

import mlflow
import pytest
from sklearn.metrics import average_precision_score
from support import TABLE, incidents, save_table, statements, summary_of

from rarelab import RareLabClassifier, load_policy

SEARCH = ["search", *TABLE, "--classifiers", "lightgbm", "--samplers", "none", "--blend", "false"]


def test_the_test_score_holds_for_new_customers_and_the_choice_is_kept(module_store):
    save_table(statements(500))
    own = ["--study-name", "s", "--model-name", "m"]
    found = summary_of(*SEARCH, *own, "--n-trials", 1)
    split, new = found["split"], save_table(statements(2_000, seed=1), "new.csv")
    (line,) = [line for line in found["output"].splitlines() if line.startswith("Split: ")]
    assert (split["kind"], split["column"]) == ("group", "customer_id")
    assert all(f"{score:.3f}" in line for score in split["scores"].values())
    scores = mlflow.pyfunc.load_model(found["model_uri"]).predict(new[["income", "spend"]])
    low, high = found["test_intervals"]["pr_auc"]
    assert low < average_precision_score(new["label"], scores["probability"]) < high

    config = module_store.download_artifacts(found["run_id"], "config.yaml")
    assert summary_of(*SEARCH, *own, "--n-trials", 2)["split"] == split
    assert summary_of("search", "--config", config, "--n-trials", 2)["split"] == split
    assert summary_of("register", "--run-id", found["run_id"])["test"] == found["test"]

    retrain = ["retrain", "--model", found["model_uri"], "--data", "new.csv"]
    save_table(statements(seed=2), "new.csv")
    assert summary_of(*retrain)["split"]["column"] == "customer_id"
    assert summary_of(*retrain, "--split", "random")["split"]["kind"] == "random"
    save_table(statements(seed=2).rename(columns={"customer_id": "client"}), "new.csv")
    assert summary_of(*retrain)["split"]["column"] == "client"


def test_a_model_that_was_split_by_time_is_evaluated_retrained_and_taken_out(module_store):
    written = {"index": False, "date_format": "%d/%m/%Y %H:%M"}
    incidents().to_csv("table.csv", **written)
    found = summary_of(*SEARCH, "--n-trials", 1, "--model-name", "t")
    assert found["split"]["kind"] == "time"
    later, model = incidents(seed=1), ["--model", found["model_uri"]]
    later[later["time"] < "2025-01-12"].to_csv("days.csv", **written)  # ambiguous on their own
    assert summary_of("evaluate", *model, "--data", "days.csv")["models"][0]["scores"]["pr_auc"] > 0
    later.to_csv("later.csv", **written)
    again = summary_of("retrain", *model, "--data", "later.csv")
    assert again["data"]["roles"] == found["data"]["roles"] and again["split"]["kind"] == "time"
    assert summary_of("register", "--run-id", again["run_id"])["test"] == again["test"]
    policy = load_policy(found["model_uri"]).fit(later[["time", "load"]], later["label"])
    assert policy.feature_importances_.min() > 0


def test_the_estimator_makes_its_folds_in_the_same_way():
    X = statements().drop(columns="label")
    given = {"n_trials": 1, "samplers": ["none"], "classifiers": ["lightgbm"], "folds": 3}
    with pytest.warns(UserWarning, match="Each 'customer_id' stays on one side"):
        honest = RareLabClassifier(**given).fit(X, statements()["label"])
    flattered = RareLabClassifier(**given, split="random").fit(X, statements()["label"])
    assert honest.best_score_ < 0.8 * flattered.best_score_
