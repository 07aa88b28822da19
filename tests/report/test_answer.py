"""The few lines with which a search ends, and what is said of a threshold."""

import re
from dataclasses import replace
from pathlib import Path

import mlflow
import numpy as np
import pytest
from support import QUICK, TABLE, mixed_table, model_of, save_table, summary_of

from rarelab.report import glossary, model_sentences
from rarelab.samplers.table import SAMPLERS
from rarelab.settings import ThresholdSettings


def texts_of(found):
    """Return what the screen, the run's description, the card and the report say."""
    client = mlflow.MlflowClient()
    card = client.get_model_version(*found["model_uri"].split("/")[1:]).description
    description = client.get_run(found["run_id"]).data.tags["mlflow.note.content"]
    report = Path(client.download_artifacts(found["run_id"], "report.html")).read_text()
    return [found["output"], description, card, report]


def test_a_search_ends_with_a_dozen_short_lines(module_store):
    noise = np.random.default_rng(0).normal(size=(36, 600))
    save_table(mixed_table().assign(**{f"sensor{n}": cells for n, cells in enumerate(noise)}))
    found = summary_of("search", *QUICK, "--n-trials", 8)
    start, _, end = found["output"].partition("\nShip ")
    assert "number: 39 columns" in start and "sensor" not in start
    lines = end.splitlines()
    assert len(lines) <= 13 and max(map(len, lines)) < 200 and end.count("http://") == 2
    titles = {line.partition(":")[0] for line in lines}
    assert titles >= {"Test scores", "Threshold", "Resampling", "Settings", "Report", "Run"}
    assert f"PR-AUC {found['test']['pr_auc']:.3f}" in end and found["model_uri"] in lines[0]


def test_without_signal_nothing_is_to_be_shipped_and_no_sampler_is_praised(module_store):
    save_table(mixed_table().assign(label=mixed_table(seed=3)["label"]), "noise.csv")
    found = summary_of("search", *QUICK, "--data", "noise.csv", "--n-trials", 3)
    output, description, _, report = texts_of(found)
    for text in (output, description, report):
        assert "better than chance, so do not ship one." in text and "Ship" not in text
        assert "Resampling:" not in text and "Fewest rows:" not in text


@pytest.mark.parametrize("miss", ["amount", 40])
def test_a_cost_rule_tells_the_money_saved_and_no_threshold_that_is_none(module_store, miss):
    def priced(seed):
        return mixed_table(seed=seed).assign(
            amount=np.random.default_rng(seed).integers(1, 80, 600)
        )

    save_table(priced(0))
    test = save_table(priced(1), "test.csv")
    given = ["--cost-miss", miss, "--cost-false-alarm", 5, "--test-data", "test.csv"]
    found = summary_of("search", *QUICK, *given, "--samplers", "none", "--n-trials", 1)
    flagged = mlflow.pyfunc.load_model(found["model_uri"]).predict(test)["prediction"] == "fraud"
    gains = np.where(test["label"] == "fraud", test.get(miss, miss), -5)
    saved = gains[flagged].sum()
    assert found["savings"] == {"saved": saved, "cost_without_alerts": gains[gains > 0].sum()}
    for text in texts_of(found):
        assert f"On the 600 test rows the model saves {saved:,} against flagging nothing" in text
        assert ("no single threshold" in text) == (miss == "amount")
    logged = module_store.get_run(found["run_id"]).data.metrics.get("threshold")
    assert found["threshold"] == logged and (logged is None) == (miss == "amount")
    again = summary_of("evaluate", "--model", found["model_uri"], "--data", "test.csv")
    assert again["models"][0]["scores"]["saved"] == saved


@pytest.mark.parametrize(
    ("precision", "shortfall", "said"),
    [
        (0.226, "It cannot be met.", "below the 0.3 that was asked for, and the warning says why"),
        (0.29, "", "below the 0.3 that was asked for, because new rows"),
        (0.31, "", r"recall \d\.\d+\.$"),
    ],
)
def test_an_expected_precision_below_its_minimum_is_explained(precision, shortfall, said):
    model, rule = model_of(min_precision=0.3), ThresholdSettings(min_precision=0.3)
    model = replace(model, point=replace(model.point, precision=precision, shortfall=shortfall))
    assert re.search(said, model_sentences.threshold(model, rule))


def test_every_sampler_is_explained_and_only_once():
    assert set(glossary.SAMPLER_TEXTS) == set(SAMPLERS)
    terms = glossary.Glossary()
    assert list(terms.new_in([["borderline_smote", "KL"]])) == ["borderline_smote", "KL"]
    assert list(terms.new_in("KL of smote")) == ["smote"]


def test_compare_says_how_its_two_precisions_differ(module_store):
    save_table()
    given = ["--classifier", "logistic", "--samplers", "random_under", "--folds", 3, "--repeats", 1]
    found = summary_of("compare", *TABLE, *given)
    page = mlflow.artifacts.load_text(f"runs:/{found['run_id']}/report.html")
    assert f"The expected precision, {found['expected']['precision']:.3f}, comes from" in page
    assert f"The test precision above, {found['test']['precision']:.3f} (" in page
    assert re.findall(r">([\w ]*precision)</th>", page) == ["test precision", "expected precision"]


def test_where_resampling_helps_every_page_says_so_and_that_it_may_be_luck(module_store):
    """A tree with large leaves cannot set a few positives apart, until they are copied."""
    save_table(mixed_table(1_500, 0.04), "rare.csv")
    given = [
        "--classifiers",
        "decision_tree",
        "--samplers",
        "none,random_over,smote",
        "--n-trials",
        3,
    ]
    given += ["--params", "decision_tree.min_samples_leaf=300", "--folds", 10]
    found = summary_of("search", "--data", "rare.csv", "--target", "label", *given)
    output, description, _, report = texts_of(found)
    assert found["verdict"] == "helps" and found["difference"]["low"] > 0
    for text in (output, description, report):
        assert re.search(r"With decision tree, resampling helps: \w+ changes PR-AUC by \+0", text)
        assert "the best of 2 trials with resampling, so it may be partly luck" in text
