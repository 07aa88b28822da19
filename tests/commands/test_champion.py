"""Which version a search may make the champion."""

import mlflow
import numpy as np
import pytest
from support import QUICK, codes, mixed_table, refusal, save_table, summary_of

SEARCH = ["search", *QUICK, "--samplers", "none,random_under", "--n-trials", 2]
TABLE_AND_FOLDS = ["--data", "table.csv", "--target", "label", "--folds", 3, "--repeats", 1]
TABLE = mixed_table(900)
LEAKY = TABLE.assign(refund=np.where(TABLE["label"] == "fraud", TABLE["count"] + 5.5, np.nan))


@pytest.fixture(scope="module", autouse=True)
def tables(module_store):
    save_table(TABLE)
    save_table(LEAKY, "leaky.csv")
    save_table(TABLE.assign(label=mixed_table(900, seed=3)["label"]), "noise.csv")


def aliases(store, name):
    return {alias: int(n) for alias, n in store.get_registered_model(name).aliases.items()}


def number(summary):
    return int(summary["model_uri"].rpartition("/")[2])


@pytest.mark.parametrize(("data", "flaw"), [("leaky.csv", "leak"), ("noise.csv", "no_signal")])
def test_a_flawed_search_gets_no_alias_that_is_served(module_store, data, flaw):
    found = summary_of(*SEARCH, "--data", data, "--model-name", flaw)
    assert "Ship" not in found["output"] and "o not ship" in found["output"]
    assert aliases(module_store, flaw) == {"challenger": number(found)}
    versions = module_store.search_model_versions(f"name = '{flaw}'")
    assert len(versions) > 1 and {version.tags["flaw"] for version in versions} == {flaw}


def test_a_leak_is_cured_by_trust_which_a_retrained_model_keeps(module_store):
    leaky = summary_of(*SEARCH, "--data", "leaky.csv", "--model-name", "trusted")
    assert "--trust refund" in leaky["output"]
    again = summary_of("register", "--run-id", leaky["run_id"], "--trust", "Refund")
    assert again["alias"] == "champion" and "leak" not in codes(again)
    retrained = summary_of("retrain", "--model", again["model_uri"], "--data", "leaky.csv")
    assert "leak" not in codes(retrained)
    assert "--trust: there is no column 'refnud'" in refusal(*SEARCH, "--trust", "refnud")


def test_a_flawed_version_beats_no_champion_and_a_flawed_champion_loses_to_any(module_store):
    own = ["--data", "leaky.csv", "--model-name", "m", "--blend", "false"]
    sound = summary_of(*SEARCH, *own, "--drop", "refund")
    leaky = summary_of(*SEARCH, *own)
    save_table(LEAKY.assign(a=LEAKY["a"] + 0.01), "new.csv")
    promote = ["evaluate", "--data", "new.csv", "--promote", "--model"]
    assert "gives the label away" in summary_of(*promote, leaky["model_uri"])["decision"]
    assert aliases(module_store, "m")["champion"] == number(sound)

    module_store.set_registered_model_alias("m", "champion", number(leaky))
    assert summary_of(*promote, sound["model_uri"])["promoted"]

    # Before format 8, only the card had the flaw.
    module_store.set_registered_model_alias("m", "champion", number(leaky))
    module_store.delete_model_version_tag("m", number(leaky), "flaw")
    later = summary_of("register", "--run-id", sound["run_id"])
    assert later["alias"] == "champion" and later["cv"]["pr_auc"] < leaky["cv"]["pr_auc"]


def test_a_new_champion_keeps_the_threshold_rule_unless_given_another(module_store):
    own = ["--model-name", "kept", "--blend", "false"]
    weak = ["--classifiers", "decision_tree", "--samplers", "none", "--n-trials", 1]
    first = summary_of("search", *TABLE_AND_FOLDS, *weak, *own, "--min-recall", 0.9)
    second = summary_of(*SEARCH, *own)
    assert second["alias"] == "champion" and second["threshold_rule"] == first["threshold_rule"]
    new = mixed_table(5_000, seed=1)
    flagged = mlflow.pyfunc.load_model("models:/kept@champion").predict(new)["prediction"]
    assert np.mean(flagged[new["label"] == "fraud"] == "fraud") >= 0.9
    given = summary_of("register", "--run-id", second["run_id"], "--beta", 1)
    assert given["threshold_rule"] == "best F1"
