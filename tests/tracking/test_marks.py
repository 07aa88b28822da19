"""What the MLflow UI shows of a search: the winner, the versions, the measures and the links."""

import math
import re

import pandas as pd
import pytest
from support import QUICK, children, save_table, summary_of

SAMPLERS = "none,cssmc,entropy_under,entropy_over"
SEARCH = ["search", *QUICK, "--samplers", SAMPLERS, "--bins", 3, "--epsilon", 0.001]
SEARCH += ["--study-name", "s", "--model-name", "m"]


@pytest.fixture(scope="module")
def found(module_store):
    save_table()
    return summary_of(*SEARCH, "--n-trials", 14)


def winners(client, found):
    """List the trials that are marked as the best: a blend's is the best single policy."""
    role = "single" if len(found["members"]) > 1 else "winner"
    return [r for r in children(client, found["run_id"]) if r.data.tags.get("chosen_as") == role]


def test_the_winner_is_marked_has_the_deciding_figures_and_leads_to_its_version(
    found, module_store
):
    (winner,) = winners(module_store, found)
    board = pd.read_csv(module_store.download_artifacts(found["run_id"], "leaderboard.csv"))
    assert winner.info.run_id == board["run_id"][0] and winner.info.run_name.endswith("(winner)")
    for name in ("final_score", "log_loss"):
        assert winner.data.metrics[name] == pytest.approx(board[name][0])
    assert winner.data.tags["model_uri"] == found["single_uri"]
    number = found["single_uri"].rpartition("/")[2]
    assert f"(#/models/m/versions/{number}?" in winner.data.tags["mlflow.note.content"]
    assert module_store.get_model_version("m", number).tags["trial_run_id"] == winner.info.run_id


def test_each_version_begins_its_description_in_its_own_way(found, module_store):
    starts = [each.description[:30] for each in module_store.search_model_versions("name = 'm'")]
    assert len(set(starts)) == len(starts) > 1


def test_the_two_entropy_gaps_have_a_name_each(found, module_store):
    trial, chosen = next(
        (trial.data, candidate.data)
        for trial in children(module_store, found["run_id"])
        for candidate in children(module_store, trial.info.run_id)
        if trial.data.params["sampler"] == "entropy_under"
        and candidate.data.params["chosen"] == "True"
    )
    assert not {"entropy", "entropy_gap"} & {*trial.metrics, *chosen.metrics}
    assert chosen.metrics["entropy_gap_10_bins"] == trial.metrics["entropy_gap_10_bins"]
    assert trial.metrics["entropy_gap_own_bins"] == chosen.metrics["entropy_gap_own_bins"]
    assert trial.metrics["entropy_gap_own_bins"] != trial.metrics["entropy_gap_10_bins"]
    assert float(trial.params["log10_epsilon"]) == math.log10(float(trial.params["epsilon"])) == -3


def test_no_link_mixes_directions_or_the_candidates_of_two_trials(found, module_store):
    description = module_store.get_run(found["run_id"]).data.tags["mlflow.note.content"]
    linked = {
        title: [module_store.get_run(run).data for run in re.findall(r"%22(\w{32})", page)]
        for title, page in re.findall(r"\[([^]]+)\]\((#/compare-runs\S+)\)", description)
    }
    samplers = {title: {run.params["sampler"] for run in runs} for title, runs in linked.items()}
    assert samplers["The best of the undersamplers"] == {"none", "cssmc", "entropy_under"}
    assert samplers["The best of the oversamplers"] == {"none", "entropy_over"}
    of_candidates = [runs for title, runs in linked.items() if title.startswith("Candidates")]
    assert [len({run.tags["mlflow.parentRunId"] for run in runs}) for runs in of_candidates] == [
        1
    ] * 3


def test_a_resumed_study_marks_only_its_own_winner(found, module_store):
    (first,) = winners(module_store, found)
    loser = next(r for r in children(module_store, found["run_id"]) if "(" not in r.info.run_name)
    for tag in ("chosen_as", "model_uri"):  # as if an earlier search had chosen it too
        module_store.set_tag(loser.info.run_id, tag, first.data.tags[tag])
    again = summary_of(*SEARCH, "--n-trials", 15)
    (winner,) = winners(module_store, again)
    assert winner.data.tags["model_uri"] == again["single_uri"] != found["single_uri"]
