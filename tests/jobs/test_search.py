import json
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score
from support import QUICK, TABLE, children, mixed_table, refusal, save_table, summary_of

SHARED = {"kl", "entropy", "entropy_gap", "f1", "roc_auc", "pr_auc", "train_rows", "fit_seconds"}
DEFAULT_SAMPLERS = {"none", "class_weight", "cssmc", "entropy_under", "entropy_over"}
DEFAULT_SAMPLERS |= {"hard_negative", "random_under", "smote"}


@pytest.fixture(scope="module")
def found(module_store):
    save_table()
    save_table(mixed_table(300, seed=1), "test.csv")
    given = ["--test-data", "test.csv", "--n_trials", 11, "--folds", 3, "--repeats", 1]
    return summary_of("search", *TABLE, *given, "--model-name", "m", "--min-recall", 0.9)


def test_the_parent_run_holds_the_data_the_config_and_the_result(found, module_store):
    run = module_store.get_run(found["run_id"])
    assert run.info.status == "FINISHED" and run.data.tags["rarelab.version"]
    assert run.data.params["config.n_trials"] == "11" and run.data.params["data.rows"] == "900"
    inputs = {each.tags[0].value: each.dataset for each in run.inputs.dataset_inputs}
    assert inputs["training"].digest == found["data"]["digest"]
    assert json.loads(inputs["test"].profile)["num_rows"] == 300
    assert run.data.metrics["test_pr_auc"] == found["test"]["pr_auc"]
    assert run.data.metrics["baseline_test_pr_auc"] > 0.5
    artifacts = {each.path for each in module_store.list_artifacts(found["run_id"])}
    assert artifacts >= {
        "report.html",
        "config.yaml",
        "data.json",
        "leaderboard.csv",
        "summary.json",
    }


def test_each_trial_is_a_child_run_with_the_shared_names(found, module_store):
    runs = children(module_store, found["run_id"])
    assert len(runs) == found["n_trials"] == 11
    assert {run.data.params["sampler"] for run in runs[:8]} == DEFAULT_SAMPLERS
    for run in runs:
        assert set(run.data.metrics) >= SHARED | {"precision", "recall", "mcc", "g_mean", "brier"}
        assert run.info.run_name.endswith("{sampler} + {classifier}".format(**run.data.params))
    assert runs[0].data.params["sampler"] == "none" and runs[0].data.metrics["kl"] == 0


def test_candidates_are_logged_marked_and_scored(found, module_store):
    runs = {run.data.params["sampler"]: run for run in children(module_store, found["run_id"])}

    def steps(sampler, name):
        history = module_store.get_metric_history(runs[sampler].info.run_id, f"candidate/{name}")
        return [point.value for point in sorted(history, key=lambda point: point.step)]

    kl = steps("cssmc", "kl")
    assert steps("cssmc", "chosen") == [value == min(kl) for value in kl] and len(kl) == 10
    assert all(len(steps("cssmc", name)) == 10 for name in ("f1", "roc_auc", "pr_auc"))
    assert steps("entropy_under", "entropy_gap") and steps("entropy_over", "entropy_gap")
    assert bool(steps("entropy_under", "f1")) != bool(steps("entropy_over", "f1"))


@pytest.mark.parametrize(("alias", "key"), [("champion", "test"), ("blend", "blend_test")])
def test_the_registered_model_earns_the_reported_score(found, alias, key):
    rows = pd.read_csv("test.csv", keep_default_na=False, na_values=[""])
    scores = mlflow.pyfunc.load_model(f"models:/m@{alias}").predict(rows.drop(columns="label"))
    truth = rows["label"] == "fraud"
    assert average_precision_score(truth, scores["probability"]) == pytest.approx(
        found[key]["pr_auc"]
    )
    assert (scores["prediction"][truth] == "fraud").mean() == pytest.approx(found[key]["recall"])


def test_the_version_has_a_card_and_its_test_scores_name_their_data(found, module_store):
    version = module_store.get_model_version_by_alias("m", "champion")
    assert all(
        part in version.description
        for part in ("Data", "Policy", "recall of at least 0.9", "PR-AUC")
    )
    model = module_store.get_logged_model(version.source.removeprefix("models:/"))
    assert {(m.dataset_name, m.run_id) for m in model.metrics} == {
        ("table (test)", found["run_id"])
    }
    assert mlflow.pyfunc.load_model(found["model_uri"]).input_example.shape == (5, 4)


def test_the_screen_says_what_was_read_and_found(found):
    for part in (
        "900 rows",
        "id-like: 'id'",
        "Leaderboard",
        "H gap is the entropy gap.",
        "Test scores",
        "models:/m/1",
        found["run_id"],
    ):
        assert part in found["output"]


def test_register_refits_any_trial_and_a_worse_one_is_the_challenger(found, module_store):
    runs = children(module_store, found["run_id"])
    complete = [run for run in runs if run.data.tags["state"] == "complete"]
    worst = min(complete, key=lambda run: run.data.metrics["pr_auc"])
    again = summary_of("register", "--run-id", worst.info.run_id, "--beta", 2)
    assert again["cv"]["pr_auc"] == pytest.approx(worst.data.metrics["pr_auc"])
    assert (again["alias"], again["threshold_rule"]) == ("challenger", "best F2")
    assert "To promote it" in again["output"]
    assert module_store.get_model_version_by_alias("m", "champion").run_id == found["run_id"]


def test_register_refuses_another_table_and_an_unknown_run(found):
    assert "has changed" in refusal("register", "--run-id", found["run_id"], "--data", "test.csv")
    assert "no run 'abc'" in refusal("register", "--run-id", "abc")


def test_a_time_budget_with_time_order_all_candidates_and_no_blend(found, module_store):
    save_table(mixed_table().assign(day=range(600)), "timed.csv")
    given = [
        "--data",
        "timed.csv",
        "--time-column",
        "day",
        "--samplers",
        "cssmc",
        "--blend",
        "False",
    ]
    timed = summary_of("search", *QUICK, *given, "--time-budget", 2, "--score-candidates", "all")
    assert timed["best"]["sampler"] == "cssmc" and timed["blend_uri"] is None
    assert set(module_store.get_registered_model("rarelab-timed").aliases) == {"champion"}
    runs = children(module_store, timed["run_id"])
    assert "candidate/f1" in runs[1].data.metrics


def test_if_every_trial_fails_the_causes_are_listed_and_nothing_is_registered(found, module_store):
    frame = mixed_table()
    save_table(
        frame.assign(a=frame["a"] + 999 * (frame["label"] == "fraud"))[["a", "label"]], "apart.csv"
    )
    message = refusal(
        "search", *QUICK, "--data", "apart.csv", "--samplers", "adasyn", "--n-trials", 3
    )
    assert "adasyn + logistic: RuntimeError" in message and "nothing is registered" in message
    assert not module_store.search_registered_models("name = 'rarelab-apart'")
    failed = module_store.search_runs(["1"], "params.sampler = 'adasyn'")
    assert [(run.info.status, run.data.metrics) for run in failed] == [("FAILED", {})] * 2


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--data", "nowhere.csv"], "nowhere.csv"),
        (["--target", "lable"], "Did you mean 'label'"),
        (["--drop", "a", "--drop", "zz"], "'zz'"),
        (["--samplers", "smot"], "Did you mean 'smote'"),
        (["--classifiers", "svm"], "'svm'"),
        (["--metric", "accuracy"], "--metric cannot be 'accuracy'"),
        (["--n-trials", "many"], "--n-trials cannot be 'many'"),
        (["--time-budget", "nan"], "--time-budget"),
        (["--clusters", "9:3"], "--clusters cannot be '9:3'"),
        (["--epsilon", "-1"], "--epsilon"),
        (["--params", "lightgbm.leaves=3"], "lightgbm.num_leaves"),
        (["--beta", "2", "--min-recall", "0.5"], "--beta and --min-recall"),
        (["--model-name", "a/b"], "--model-name"),
        (["--config", "none.yaml"], "none.yaml"),
        (["--summary", "table.csv/s.json"], "Cannot write"),
        (["--budget", "3"], "--budget"),
    ],
)
def test_bad_input_exits_2_and_is_named(found, arguments, named):
    assert named in refusal("search", *TABLE, *arguments)
    assert Path("table.csv").stat().st_size > 0
