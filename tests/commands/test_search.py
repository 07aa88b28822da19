import json
import os
import re
from dataclasses import replace
from pathlib import Path

import mlflow
import optuna
import pandas as pd
import polars
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from support import (
    QUICK,
    TABLE,
    all_runs,
    children,
    free_port,
    mixed_table,
    refusal,
    save_table,
    summary_of,
)

import rarelab
from rarelab.runtime.predictor import Predictor
from rarelab.tracking.loading import load_model

SHARED = {
    "kl",
    "entropy_10_bins",
    "entropy_gap_10_bins",
    "f1",
    "roc_auc",
    "pr_auc",
    "train_rows",
    "fit_seconds",
}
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
        "candidates.csv",
        "summary.json",
    }


def test_each_trial_is_a_child_run_with_the_shared_names(found, module_store):
    runs = children(module_store, found["run_id"])
    assert len(runs) == found["n_trials"] == 11
    assert {run.data.params["sampler"] for run in runs[:8]} == DEFAULT_SAMPLERS
    for run in runs:
        names = {name.removeprefix("partial_") for name in run.data.metrics}
        assert names >= SHARED | {"precision", "recall", "mcc", "g_mean", "brier"}
        name, _, mark = run.info.run_name[4:].partition(" (")
        assert name == "{sampler} + {classifier}".format(**run.data.params)
        is_pruned = run.data.tags["state"] == "pruned"
        assert (run.data.metrics["folds"] < 3) == (mark == "pruned)") == is_pruned
        assert 0 < run.data.metrics["first_fold_pr_auc"] <= 1
    assert runs[0].data.params["sampler"] == "none" and runs[0].data.metrics["kl"] == 0


def test_candidates_are_logged_marked_and_scored(found, module_store):
    runs = {run.data.params["sampler"]: run for run in children(module_store, found["run_id"])}

    def steps(sampler, name):
        history = module_store.get_metric_history(runs[sampler].info.run_id, f"candidate/{name}")
        return [point.value for point in sorted(history, key=lambda point: point.step)]

    kl = steps("cssmc", "kl")
    assert steps("cssmc", "chosen") == [value == min(kl) for value in kl] and len(kl) == 10
    assert all(len(steps("cssmc", name)) == 10 for name in ("f1", "roc_auc", "pr_auc"))
    table = pd.read_csv(module_store.download_artifacts(found["run_id"], "candidates.csv"))
    for sampler in ("cssmc", "entropy_under", "entropy_over"):
        own = table[table["run_id"] == runs[sampler].info.run_id]
        assert 1 <= len(own) <= 10 and own["chosen"].sum() == 1
        assert "LightGBM" in runs[sampler].data.tags["candidates_scored_by"]
        for name in ("kl", "entropy_10_bins", "entropy_gap_10_bins", "f1", "roc_auc", "pr_auc"):
            assert steps(sampler, name) == pytest.approx(list(own[name]))
    nested = [
        c
        for run in children(module_store, found["run_id"])
        for c in children(module_store, run.info.run_id)
    ]
    of_cssmc = [run for run in nested if run.data.params["sampler"] == "cssmc"]
    assert len(of_cssmc) == 10 < len(nested) and {"kl", "f1"} <= set(of_cssmc[0].data.metrics)


@pytest.mark.parametrize(("mode", "scored"), [("best", 1), ("all", 2), ("none", 0)])
def test_the_other_ways_to_score_candidates_keep_their_meanings(found, module_store, mode, scored):
    given = ["--samplers", "cssmc", "--n-trials", 4, "--score-candidates", mode, "--blend", "false"]
    result = summary_of("search", *QUICK, *given, "--refit", "false")
    runs = [
        run
        for run in children(module_store, result["run_id"])
        if "candidate/kl" in run.data.metrics
    ]
    scorers = [
        run.data.tags["candidates_scored_by"] for run in runs if "candidate/f1" in run.data.metrics
    ]
    assert (
        scorers == ["the trial's own classifier"] * (len(runs) if mode == "all" else scored)
        and len(runs) == 3
    )


def test_optuna_has_true_states_durations_and_intermediate_values(found, module_store):
    study = optuna.load_study(study_name=found["study_name"], storage="sqlite:///optuna.db")
    runs = children(module_store, found["run_id"])
    assert [t.state.name.lower() for t in study.trials] == [run.data.tags["state"] for run in runs]
    for trial, run in zip(study.trials, runs, strict=True):
        assert len(trial.intermediate_values) == run.data.metrics["folds"]
        assert trial.value == pytest.approx(run.data.metrics["pr_auc"])
        assert trial.duration.total_seconds() >= run.data.metrics["fit_seconds"]
    for plot in ("intermediate_values", "optimization_history", "timeline", "slice"):
        assert getattr(optuna.visualization, f"plot_{plot}")(study).data


@pytest.mark.parametrize(
    ("alias", "key"),
    [
        ("champion", "test"),
        *((alias, f"{alias}_test") for alias in ("single", "blend", "resampled")),
    ],
)
def test_the_registered_model_earns_the_reported_score(found, alias, key):
    rows = pd.read_csv("test.csv", keep_default_na=False, na_values=[""])
    scores = mlflow.pyfunc.load_model(f"models:/m@{alias}").predict(rows.drop(columns="label"))
    truth = rows["label"] == "fraud"
    assert average_precision_score(truth, scores["probability"]) == pytest.approx(
        found[key]["pr_auc"]
    )
    assert (scores["prediction"][truth] == "fraud").mean() == pytest.approx(found[key]["recall"])


def test_a_blend_of_several_members_predicts_their_weighted_mean(found):
    predictor = Predictor(load_model(found["blend_uri"]).model)
    members, rows = predictor.model.members, mixed_table(50, seed=2)
    alone = [Predictor(replace(predictor.model, members=[replace(m, weight=1.0)])) for m in members]
    mean = sum(
        member.weight * each.predict(rows)["probability"]
        for member, each in zip(members, alone, strict=True)
    )
    served = mlflow.pyfunc.load_model("models:/m@blend").predict(rows)["probability"]
    assert len(members) > 2 and list(served) == pytest.approx(list(mean))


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
        "Test scores",
        found["model_uri"],
        f"http://127.0.0.1:5000/#/experiments/1/runs/{found['run_id']}",
    ):
        assert part in found["output"]


def test_register_refits_any_trial_and_a_worse_one_is_the_challenger(found, module_store):
    runs = children(module_store, found["run_id"])
    complete = [run for run in runs if run.data.tags["state"] == "complete"]
    worst = min(complete, key=lambda run: run.data.metrics["pr_auc"])
    again = summary_of("register", "--run-id", worst.info.run_id, "--beta", 2)
    assert again["cv"]["pr_auc"] == pytest.approx(worst.data.metrics["pr_auc"])
    assert (again["alias"], again["threshold_rule"]) == ("challenger", "best F2")
    assert "To promote it by hand" in again["output"]
    assert module_store.get_model_version_by_alias("m", "champion").run_id == found["run_id"]


def test_a_runner_up_with_the_higher_first_score_does_not_unseat_the_winner(found, module_store):
    """Fresh folds or the log loss overrule the leader in most searches, so one of these has one."""
    for seed in range(6):
        name = f"close-{seed}"
        given = ["--samplers", "none,random_under", "--n-trials", 7, "--seed", seed]
        result = summary_of("search", *QUICK, *given, "--model-name", name)
        leader = max(
            children(module_store, result["run_id"]), key=lambda r: r.data.metrics["pr_auc"]
        )
        if leader.data.metrics["pr_auc"] > result["cv"]["pr_auc"]:
            break
    before = module_store.get_registered_model(name).aliases
    again = summary_of("register", "--run-id", leader.info.run_id)
    assert again["cv"]["pr_auc"] > result["cv"]["pr_auc"] and "chose another" in again["output"]
    assert again["alias"] == "challenger"
    assert module_store.get_registered_model(name).aliases.items() > before.items()


def test_register_refuses_another_table_and_an_unknown_run(found):
    save_table(mixed_table(seed=9), "other.csv")
    assert "has changed" in refusal("register", "--run-id", found["run_id"], "--data", "other.csv")
    assert "no run 'abc'" in refusal("register", "--run-id", "abc")


def test_a_time_budget_with_time_order_and_no_blend(found, module_store):
    save_table(mixed_table().assign(day=range(600)), "timed.csv")
    given = ["--data", "timed.csv", "--time-column", "day", "--time-gap", 20, "--samplers", "cssmc"]
    timed = summary_of("search", *QUICK, *given, "--time-budget", 2, "--blend", "False")
    assert timed["best"]["sampler"] == "cssmc" and timed["blend_uri"] is None
    assert set(module_store.get_registered_model("rarelab-timed").aliases) == {
        "champion",
        "single",
        "resampled",
    }
    assert timed["resampled_uri"] == timed["model_uri"]
    assert (timed["data"]["train_rows"], timed["data"]["left_out_rows"], timed["final_rows"]) == (
        431,
        19,
        600,
    )
    assert timed["test"]["roc_auc"] > 0.8


def test_the_model_learns_from_all_rows_unless_told_not_to_and_never_from_test_data(
    found, module_store
):
    given = [*QUICK, "--n-trials", 1, "--samplers", "none", "--model-name", "rows"]
    whole, tested = (summary_of("search", *given, "--refit", on) for on in ("true", "false"))
    assert (whole["final_rows"], tested["final_rows"], found["final_rows"]) == (600, 450, 600)
    assert whole["test"] == tested["test"]
    cards = [module_store.get_model_version("rows", n).description for n in (1, 2)]
    assert "measured first" in cards[0] and "the tested model itself" in cards[1]


def test_warnings_reach_the_screen_the_report_the_card_the_run_and_the_summary(found, module_store):
    frame = mixed_table().assign(label=mixed_table(seed=3)["label"])
    save_table(frame, "noise.csv")
    result = summary_of("search", *QUICK, "--data", "noise.csv", "--n-trials", 2)
    assert result["warnings"][0]["code"] == "no_signal" and "Ship" not in result["output"]
    card = module_store.get_model_version_by_alias("rarelab-noise", "challenger").description
    description = module_store.get_run(result["run_id"]).data.tags["mlflow.note.content"]
    report = Path(module_store.download_artifacts(result["run_id"], "report.html")).read_text()
    for text in (result["output"], card, description, report):
        assert "not detectably better than chance" in text
    assert all(re.search("smote.*because --n-trials ran out", text) for text in (card, description))


def test_search_takes_arrays_and_polars_and_leaves_the_process_as_it_was(found, module_store):
    frame, given = mixed_table(), {"n_trials": 1, "samplers": "none", "classifiers": "logistic"}
    X, y = frame[["a", "count"]].to_numpy(), frame["label"].to_numpy()
    before, runs = dict(os.environ), len(all_runs(module_store))
    mlflow.sklearn.autolog()
    try:
        model = rarelab.search(X, y, **given).model
    finally:
        mlflow.sklearn.autolog(disable=True)
    assert dict(os.environ) == before and len(all_runs(module_store)) == runs + 2
    assert model.predict(X).equals(model.predict(pd.DataFrame(X)))
    assert len(rarelab.search(polars.from_pandas(frame), "label", **given).leaderboard) == 1
    with pytest.raises(rarelab.RareLabError, match="go by name here.* 'package.module:Class'"):
        rarelab.search(frame, "label", classifiers=[LogisticRegression()])


def test_a_name_that_unity_catalog_refuses_stops_the_search_at_once(
    found, module_store, monkeypatch
):
    runs = len(all_runs(module_store))
    monkeypatch.setenv("MLFLOW_REGISTRY_URI", f"uc:http://127.0.0.1:{free_port()}")
    assert "catalog.schema.model" in refusal("search", *QUICK, "--n-trials", 1)
    assert len(all_runs(module_store)) == runs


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
        (["--summary", "./table.csv"], "is the input file"),
        (["--test-data", "test.csv", "--summary", "test.csv"], "is the input file"),
        (["--summary", "mlflow.db"], "a store's database"),
        (["--summary", "optuna.db"], "a store's database"),
        (["--clusters", "1000000000"], "--clusters"),
        (["--confidence", "0.9"], "--min-recall"),
        (["--time-gap", "3d"], "--time-column"),
        (["--cost-miss", "amont", "--cost-false-alarm", "1"], "'amont'"),
    ],
)
def test_bad_input_exits_2_and_is_named(found, arguments, named):
    assert named in refusal("search", *TABLE, *arguments)
    assert Path("table.csv").read_text().startswith("id,a,b")
