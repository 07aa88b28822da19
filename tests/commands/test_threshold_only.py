"""`retrain --threshold-only`, from the advice of `evaluate` to the promotion."""

import shlex

import mlflow
import numpy as np
import pandas as pd
import pytest
from support import codes, command, long_table, refusal, summary_of

ONE_TRIAL = [
    "--target",
    "label",
    "--samplers",
    "none",
    "--classifiers",
    "logistic",
    "--n-trials",
    1,
]
AGAIN = ["retrain", "--threshold-only", "true", "--model"]


def drifted(rows, seed):
    """Each column keeps its distribution, but risky values now come together."""
    table = long_table(rows, 0.03, seed).drop(columns="number").dropna()
    together = table["a"].rank() + np.random.default_rng(seed).normal(0, rows / 4, len(table))
    table["b"] = np.sort(table["b"])[::-1][together.rank().astype(int) - 1]
    risk = 2 * table["a"] - table["b"] + 1.5 * (table["colour"] == "red")
    return table.assign(
        label=(risk + np.random.default_rng(0).logistic(size=len(risk)) / 2 > 5.2) * 1
    )


@pytest.fixture(scope="module", autouse=True)
def searched(module_store):
    long_table(8_000, 0.03).drop(columns="number").to_parquet("old.parquet")
    drifted(6_000, 1).to_parquet("new.parquet")
    drifted(6_000, 1).drop(columns="label").to_parquet("new rows.parquet")
    drifted(6_000, 2).drop(columns="label").to_parquet("later.parquet")
    for name in ("advised", "kept"):
        command("search", "--data", "old.parquet", *ONE_TRIAL, "--model-name", name)


def scores(uri, data="later.parquet"):
    return mlflow.pyfunc.load_model(uri).predict(pd.read_parquet(data))


def test_the_advice_mends_the_alert_rate_without_labels(module_store):
    champion = ["--model", "models:/advised@champion"]
    checked = summary_of("evaluate", *champion, "--data", "new rows.parquet")
    assert codes(checked) == {"alert_rate", "no_labels"}
    advice = checked["output"].partition("run: rarelab ")[2].splitlines()[0]
    again = summary_of(*shlex.split(advice))
    assert again["alias"] == "challenger" and set(again["expected"]) == {"alert_rate"}
    old, new = scores("models:/advised/1"), scores(again["model_uri"])
    np.testing.assert_array_equal(old["probability"], new["probability"])
    wanted = checked["models"][0]["card"]["alert_rate"]
    assert new["prediction"].mean() == pytest.approx(wanted, rel=0.25)
    card = module_store.get_model_version("advised", "2").description
    assert card.startswith("New threshold") and "too few labels" in card and "'colour'" in card
    rival = ["--model", again["model_uri"], "--data", "later.parquet", "--promote", "true"]
    assert summary_of("evaluate", *rival)["promoted"]
    assert set(module_store.get_registered_model("advised").aliases.values()) == {2}
    assert codes(summary_of("evaluate", *champion, "--data", "new.parquet")) == set()


@pytest.mark.parametrize(
    "rule",
    [
        (),
        ("--min-recall", 0.8),
        ("--cost-miss", 9, "--cost-false-alarm", 1),
        ("--alert-rate", 0.05),
    ],
)
def test_the_card_is_of_the_labelled_rows(rule):
    rows = drifted(6_000, 1)
    rows.assign(label=rows["label"].where(rows.index < 5_000)).to_parquet("partly.parquet")
    again = summary_of(*AGAIN, "models:/kept/1", "--data", "partly.parquet", *rule)
    flagged = scores(again["model_uri"], "partly.parquet")["prediction"] == 1
    known = rows.index < 5_000
    recall = flagged[known & (rows["label"] == 1)].mean()
    assert again["expected"]["recall"] == pytest.approx(recall, abs=0.03)
    share = flagged.mean() if "--alert-rate" in rule else flagged[known].mean()
    assert again["expected"]["alert_rate"] == pytest.approx(share) and codes(again) == {
        "unlabelled"
    }


def test_a_long_table_gives_the_same_share(small_limits):
    drifted(30_000, 3).drop(columns="label").to_parquet("long.parquet")
    again = summary_of(*AGAIN, "models:/kept/1", "--data", "long.parquet", "--alert-rate", 0.01)
    flagged = scores(again["model_uri"], "long.parquet")["prediction"]
    assert flagged.mean() == pytest.approx(0.01, rel=0.05)


def test_a_sound_champion_is_not_replaced_and_a_flaw_is_inherited(module_store):
    long_table(6_000, 0.03, 5).to_parquet("sound.parquet")
    again = summary_of(*AGAIN, "models:/kept/1", "--data", "sound.parquet")
    rival = ["--model", again["model_uri"], "--data", "sound.parquet", "--promote", "true"]
    assert "still keeps to its card" in summary_of("evaluate", *rival)["decision"]
    module_store.set_model_version_tag("kept", again["model_uri"].split("/")[-1], "flaw", "leak")
    copy = summary_of(*AGAIN, again["model_uri"], "--data", "sound.parquet", "--model-name", "copy")
    assert copy["alias"] == "challenger"


def test_evaluate_checks_the_columns_of_rows_without_labels_too():
    rows = long_table(6_000, 0.03, 5)
    is_newest = rows.index >= 3_000
    rows.assign(label=rows["label"].mask(is_newest), a=rows["a"] + 3 * is_newest).to_csv("both.csv")
    rows[~is_newest].to_csv("known.csv")
    both, known = (
        summary_of("evaluate", "--model", "models:/kept/1", "--data", name)
        for name in ("both.csv", "known.csv")
    )
    assert codes(both) == {"unlabelled", "shift", "alert_rate"} and codes(known) == set()
    assert both["models"][0]["scores"]["pr_auc"] == known["models"][0]["scores"]["pr_auc"]
    assert both["unlabelled_rows"] == 3_000 and "--threshold-only" not in both["output"]


def test_refusals():
    model = [*AGAIN, "models:/kept/1", "--data"]
    assert "has learnt from some of these rows" in refusal(*model, "old.parquet")
    assert "have no labels" in refusal(*model, "later.parquet")
    assert "Give at least 100,000" in refusal(*model, "later.parquet", "--alert-rate", 0.0001)
    assert "leave out --test-data" in refusal(*model, "new.parquet", "--test-data", "old.parquet")
