"""The life of a champion that is a blend."""

import json
import re

import mlflow
import numpy as np
import pandas as pd
import pytest
from support import TABLE, save_table, summary_of

from rarelab import RareLabClassifier
from rarelab.tracking.loading import load_model


def slopes_and_steps(rows, seed):
    """Many weak slopes, which suit a linear model, and one corner, which suits trees."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 10)).round(3)
    risk = X[:, 2:].sum(axis=1) + 3 * (np.abs(X[:, 0]) > 1.3) + rng.logistic(size=rows) / 2
    return pd.DataFrame(X).add_prefix("x").assign(label=(risk > 4).astype(int))


@pytest.fixture(scope="module")
def found(module_store):
    save_table(slopes_and_steps(1_200, 0))
    own = ["--samplers", "none", "--classifiers", "lightgbm,logistic", "--n-trials", 4]
    own += ["--params", "lightgbm.learning_rate=0.2", "--folds", 3, "--repeats", 1]
    return summary_of("search", *TABLE, *own, "--model-name", "m")


def test_the_champion_is_the_blend_and_the_newest_version(found, module_store):
    aliases = module_store.get_registered_model("m").aliases
    assert {name: int(n) for name, n in aliases.items()} == {"single": 1, "champion": 2, "blend": 2}
    assert found["blend_lead"]["blend_wins"] and found["blend_lead"]["on_fresh_folds"]
    assert found["test"] == found["blend_test"]
    (single,) = load_model("models:/m@single").model.members
    assert single.policy == found["best"]
    metrics = module_store.get_run(found["run_id"]).data.metrics
    for role in ("single", "blend"):
        assert metrics[f"{role}_test_pr_auc"] == found[f"{role}_test"]["pr_auc"]
    assert f"Ship a blend of {len(found['members'])} models." in found["output"]
    assert re.search(r"Single policy: The best is .*, models:/m/1, with a test", found["output"])
    assert re.search(r"Scoring cost: .* ms .* The single policy needs .* ms", found["output"])


def test_the_estimator_predicts_with_the_blend():
    rows = slopes_and_steps(1_200, 0)
    own = {"samplers": ["none"], "classifiers": ["lightgbm", "logistic"], "n_trials": 3, "folds": 3}
    model = RareLabClassifier(**own).fit(rows.drop(columns="label"), rows["label"])
    assert set(model.members_["classifier"]) == {"lightgbm", "logistic"}
    assert model.members_["weight"].sum() == pytest.approx(1)


def test_it_gives_reasons(found):
    row = slopes_and_steps(1, 1).drop(columns="label") * 0 + [3, *[0] * 9]
    scored = mlflow.pyfunc.load_model("models:/m@champion").predict(row, params={"reasons": 1})
    assert scored["reason_1"][0].startswith("x0 = 3")


def test_register_of_the_search_fits_the_blend_again(found):
    again = summary_of("register", "--run-id", found["run_id"], "--model-name", "again")
    assert again["members"] == found["members"]
    assert again["test"]["pr_auc"] == pytest.approx(found["test"]["pr_auc"], abs=0.01)


def test_a_retrained_blend_is_promoted_with_a_single_policy_of_its_own(found, module_store):
    for seed, name in enumerate(["more.csv", "later.csv"], 1):  # in which one slope has turned
        save_table(slopes_and_steps(1_200, seed).assign(x2=lambda rows: -rows["x2"]), name)
    new = summary_of("retrain", "--model", "models:/m@champion", "--data", "more.csv")
    assert (new["alias"], new["members"]) == ("challenger", found["members"])
    given = ["--model", "models:/m@challenger", "--data", "later.csv", "--promote"]
    assert summary_of("evaluate", *given)["promoted"]
    aliases = module_store.get_registered_model("m").aliases
    assert {name: int(n) for name, n in aliases.items()} == {"single": 3, "champion": 4, "blend": 4}
    assert len(load_model("models:/m@single").model.members) == 1


def test_run_version_and_report_link_to_each_other_and_agree_on_the_members(found, module_store):
    version, run_id = module_store.get_model_version("m", 2), found["run_id"]
    description = module_store.get_run(run_id).data.tags["mlflow.note.content"]
    report = mlflow.artifacts.load_text(f"runs:/{run_id}/report.html")
    for text in (description, report):
        assert "#/models/m/versions/2" in text and "#/models/m/versions/1" in text
    for text in (version.description, report):
        assert f"/runs/{run_id}?" in text
    assert f"/runs/{run_id}/artifacts/report.html" in version.description
    logged = module_store.get_logged_model(version.source.removeprefix("models:/"))
    assert json.loads(logged.tags["mlflow.modelVersions"]) == [{"name": "m", "version": 2}]

    count = int(version.tags["members"])
    assert count == len(found["members"]) == len(load_model(found["model_uri"]).model.members)
    for text in (found["output"], description, report, version.description):
        assert set(re.findall(r"blend of (\d+) models", text)) == {str(count)}
    listed = re.search(r"Blend: It is (.*)\.", found["output"])[1]
    assert (
        sum(int(n or 1) for n in re.findall(r"% [^%(]+(?:\((\d) models)?(?=[ ,)])", listed))
        == count
    )


def test_the_card_lists_the_columns_that_the_model_needs(found, module_store):
    card = module_store.get_model_version("m", 2).description
    assert "**Needs:** 10 columns, in any order: 'x0', 'x1'," in card and "'x9' (number)." in card
    assert "history" not in card


def test_a_single_policy_that_is_as_good_as_the_blend_is_the_champion(module_store):
    """One tree learns these steps exactly, so nothing adds to it."""
    rows = slopes_and_steps(600, 0).round()
    save_table(rows.assign(label=((rows["x0"] > 0) & (rows["x1"] > 0)).astype(int)), "steps.csv")
    own = ["--samplers", "none", "--classifiers", "decision_tree,logistic", "--n-trials", 4]
    own += ["--data", "steps.csv", "--folds", 3, "--repeats", 1, "--model-name", "steps"]
    found = summary_of("search", *TABLE, *own)
    assert found["model_uri"] == found["single_uri"] != found["blend_uri"]
    assert found["alias"] == "champion" and not found["blend_lead"]["blend_wins"]
    assert "This policy is as good as a blend of" in found["output"]
