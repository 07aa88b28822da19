"""What a search says of the samplers, and what it leaves for Optuna's plots and the registry."""

import mlflow
import optuna
import pandas as pd
import pytest
from support import QUICK, children, save_table, summary_of

SETTINGS = ["clusters", "sample_size", "bins", "epsilon"]
FAST = [*QUICK, "--score-candidates", "none", "--blend", "false"]


@pytest.fixture(scope="module")
def found(module_store):
    save_table()
    given = ["--samplers", "cssmc,entropy_under", "--clusters", "2,3,5", "--n-trials", 30]
    return summary_of("search", *FAST, *given, "--model-name", "m")


@pytest.fixture(scope="module")
def board(found, module_store):
    return pd.read_csv(module_store.download_artifacts(found["run_id"], "leaderboard.csv"))


def test_each_trial_says_who_proposed_it_and_keeps_to_the_list(found, board, module_store):
    runs = children(module_store, found["run_id"])
    tags = [run.data.tags["proposed_by"] for run in runs]
    assert tags == list(board.sort_values("trial")["proposed_by"])
    assert tags[:3] == ["portfolio"] * 3 and tags.count("optuna") > 20
    assert board["clusters"].nunique() > 1 and set(board["clusters"].dropna()) <= {2, 3, 5}
    assert (
        board[board["stage"] == "samplers"][["kl", "entropy_10_bins", "f1", "roc_auc"]]
        .notna()
        .all()
        .all()
    )


def test_a_few_trials_of_one_sampler_reach_optuna(found, module_store):
    few = summary_of("search", *FAST, "--samplers", "cssmc", "--n-trials", 4)
    runs = [run.data for run in children(module_store, few["run_id"])]
    assert ("optuna", "samplers") in [(run.tags["proposed_by"], run.tags["stage"]) for run in runs]
    assert {each["effect"] for each in few["setting_effects"]} == {"too few trials"}


def test_each_settings_best_value_is_that_of_the_best_trial_with_it(found, board):
    assert [each["setting"] for each in found["setting_effects"]] == SETTINGS
    for each in found["setting_effects"]:
        own = board[(board["stage"] == "samplers") & (board["sampler"] == each["sampler"])]
        best = own[own["pr_auc"] == own["pr_auc"].max()]
        assert each["trials"] == len(own)
        assert pytest.approx(each["best"]) in list(best[each["setting"]])
        assert each["setting"] in found["output"]


def test_the_smallest_subset_is_a_trial_and_a_share_of_the_baselines_rows(found, board):
    subset, first_stage = found["smallest_subset"], board[board["stage"] == "samplers"]
    assert set(subset) == {"sampler", "params", "rows", "share", "difference"}
    rows = first_stage.groupby("sampler")["train_rows"]
    assert subset["rows"] in list(rows.get_group(subset["sampler"]).round())
    assert subset["share"] == pytest.approx(subset["rows"] / rows.max()["none"], abs=0.01)


def test_optunas_plots_show_the_four_settings(found):
    name, plots = found["study_name"] + "-samplers", optuna.visualization
    study = optuna.load_study(study_name=name, storage="sqlite:///optuna.db")
    score = {"target": lambda trial: trial.values[0], "target_name": "pr_auc"}
    assert len(plots.plot_slice(study, SETTINGS, **score).data) == 4
    assert len(plots.plot_contour(study, ["bins", "epsilon"], **score).data[0].z) > 2
    assert sum(len(each.x) for each in plots.plot_pareto_front(study).data) == len(study.trials)
    for bars in plots.plot_param_importances(study, params=SETTINGS).data:
        assert set(bars.y) == set(SETTINGS) and sum(bars.x) == pytest.approx(1)


def test_a_baseline_that_may_not_win_and_is_ahead_is_told_of(found):
    result = summary_of("search", *FAST, "--samplers", "cssmc", "--sample-size", 3, "--n-trials", 2)
    assert "baseline_ahead" in [warning["code"] for warning in result["warnings"]]
    assert result["best"]["sampler"] == "cssmc" and result["resampled_uri"] == result["model_uri"]


def test_resampled_is_registered_beside_a_champion_that_does_not_resample(found, module_store):
    given = ["--samplers", "none,cssmc", "--sample-size", 3, "--n-trials", 2, "--model-name", "two"]
    result = summary_of("search", *FAST, *given)
    assert (result["best"]["sampler"], result["resampled_uri"]) == ("none", "models:/two/1")
    version = module_store.get_model_version_by_alias("two", "resampled")
    assert (str(version.version), version.tags["sampler"]) == ("1", "cssmc")
    model = mlflow.pyfunc.load_model("models:/two@resampled")
    assert len(model.predict(model.input_example)) == 5
