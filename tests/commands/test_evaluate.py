"""What `evaluate` says of a sound model and of a collapsed one, and its exit status."""

import io
import json
import re
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import pytest
from support import QUICK, command, mixed_table, refusal, save_table, summary_of

from rarelab.wording import percent

MODEL = ["--model", "models:/m/1"]
SOUND = mixed_table(1_500, seed=1)
BROKEN = SOUND.assign(a=SOUND["a"].abs() * 100)


@pytest.fixture(scope="module", autouse=True)
def searched(module_store):
    save_table(mixed_table(1_500))
    given = [*QUICK, "--samplers", "none", "--n-trials", 1, "--model-name", "m"]
    summary_of("search", *given, "--seed", 0)
    summary_of("search", *given, "--seed", 1)


def evaluated(frame, *more, status=0):
    """Return the summary, with what the screen, the description and the report say."""
    save_table(frame, "new.csv")
    given = ["--data", "new.csv", "--summary", "new.json", *more]
    output = command("evaluate", *MODEL, *given, status=status)
    found = json.loads(Path("new.json").read_text())
    run = mlflow.MlflowClient().get_run(found["run_id"])
    report = mlflow.artifacts.load_text(f"runs:/{found['run_id']}/report.html")
    assert run.info.status == "FINISHED"
    return found | {
        "texts": [output, run.data.tags["mlflow.note.content"], report.replace("&#39;", "'")],
        "codes": {warning["code"] for warning in found["warnings"]},
    }


def says(found, sentence):
    return all(sentence in text for text in found["texts"])


def test_a_sound_model_passes():
    found = evaluated(SOUND, "--fail-on", "any")
    assert found["codes"] == set() and says(found, "m v1 is not detectably worse than when it was")
    assert says(found, "No column has detectably shifted")
    assert len(found["texts"][0].splitlines()) <= 8  # the report has the tables


def test_it_gives_the_false_positive_rate_and_the_alert_rate_beside_the_cards():
    flagged = mlflow.pyfunc.load_model(MODEL[1]).predict(SOUND)["prediction"] == "fraud"
    found, rate = evaluated(SOUND), flagged[SOUND["label"] == "fine"].mean()
    scores, card = (found["models"][0][part] for part in ("scores", "card"))
    ratio = flagged.mean() / card["alert_rate"]
    assert (scores["false_positive_rate"], scores["alert_rate_ratio"]) == pytest.approx(
        (rate, ratio)
    )
    assert says(found, f"a false-positive rate of {percent(rate)}")
    assert says(found, f"which is {ratio:.2f} times the {percent(card['alert_rate'])} on its card")


def test_two_sound_models_are_compared_unless_positives_are_too_few():
    found = evaluated(SOUND, "--model", "models:/m/2")
    assert says(found, "m v1 and m v2 are not detectably worse than when they were tested.")
    assert says(found, "m v2 is neither detectably better nor worse than m v1: the difference in")
    few = pd.concat([SOUND[SOUND["label"] == "fine"], SOUND[SOUND["label"] == "fraud"][:2]])
    found = evaluated(few, "--model", "models:/m/2")
    assert says(found, "(too few positives for an interval)")
    assert not any(re.search(r"([\d.]+) to \+?\1\)", text) for text in found["texts"])


def test_a_collapsed_model_raises_every_alarm_and_exits_3_only_if_asked():
    found = evaluated(BROKEN)
    assert found["codes"] == {"worse", "shift", "alert_rate"}
    assert says(found, "m v1 is worse than when it was tested.")
    assert says(found, "1 of 4 columns has shifted since training: 'a' (higher).")
    assert evaluated(BROKEN, "--fail-on", "any", status=3)["codes"] == found["codes"]


def test_two_collapsed_models_are_called_worse_before_they_are_compared():
    found = evaluated(BROKEN, "--model", "models:/m/2")
    assert found["texts"][1].startswith("**m v1 and m v2 are worse than when they were tested.")


def test_shift_and_alert_rate_need_no_labels():
    unlabelled = BROKEN.drop(columns="label")
    found = evaluated(unlabelled, "--fail-on", "worse")
    assert found["codes"] == {"shift", "alert_rate", "no_labels"}
    assert found["texts"][1].startswith("**m v1 flags far more rows than expected.")
    assert "estimated_precision" not in found["models"][0]["scores"]
    assert (
        says(found, "give no estimate of the precision")
        and "(an estimate)" not in found["texts"][2]
    )
    evaluated(unlabelled, "--fail-on", "worse,alert_rate", status=3)
    assert evaluated(SOUND.assign(label=None), "--fail-on", "any")["codes"] == {"no_labels"}


def test_rows_that_are_all_negative_have_their_false_alarms_counted():
    flagged = (mlflow.pyfunc.load_model(MODEL[1]).predict(SOUND)["prediction"] == "fraud").sum()
    found = evaluated(SOUND.assign(label="fine"), "--by", "colour")
    scores = found["models"][0]["scores"]
    assert (scores["false_alarms"], scores["precision"]) == (flagged, 0)
    assert found["codes"] == {"worse"} and says(found, f"raises {flagged} false alarms")
    assert sum(segment["false_alarms"] for segment in found["segments"]) == flagged
    assert not {"worse", "no_labels"} & evaluated(SOUND[SOUND["label"] == "fine"])["codes"]
    assert says(evaluated(SOUND[SOUND["label"] == "fraud"]), "of these positives")


def test_the_headline_names_the_weakest_segment():
    noise = np.random.default_rng(0).permutation(SOUND["a"])
    rows = SOUND.assign(a=SOUND["a"].mask(SOUND["count"] == 4, noise))
    # A tiny segment, whose few positives are its least likely rows.
    tiny = SOUND.nsmallest(30, "a").assign(count=9, label=["fraud"] * 2 + ["fine"] * 28)
    found = evaluated(pd.concat([rows, tiny]), "--by", "count")
    assert min(found["segments"], key=lambda segment: segment["pr_auc"])["segment"] == "9"
    assert says(found, "The weakest segment is count = 4, with PR-AUC")
    assert says(evaluated(SOUND, "--by", "count"), "No segment of count is detectably weaker")


def test_the_test_scores_and_the_expected_figures_have_a_column_each():
    found = evaluated(SOUND)
    card = found["models"][0]["card"]
    row = re.findall(r"<td>([\d.]+)", re.search("<td>recall</td>.*", found["texts"][2])[0])
    assert (row[1], row[2]) == (f"{card['test']['recall']:.3f}", f"{card['recall']:.3f}")


def test_fail_on_refuses_a_code_that_it_does_not_know():
    said = refusal("evaluate", *MODEL, "--data", "table.csv", "--fail-on", "drift")
    assert "worse,shift,alert_rate" in said


def test_a_segment_that_starts_like_a_formula_is_logged_as_text():
    found = evaluated(SOUND.assign(shop=np.where(SOUND.index % 2, "=1+1", "-2")), "--by", "shop")
    logged = mlflow.artifacts.load_text(f"runs:/{found['run_id']}/segments.csv")
    assert set(pd.read_csv(io.StringIO(logged))["segment"]) == {"'=1+1", "-2"}


def test_a_column_that_matters_and_is_wholly_empty_is_refused_on_every_route():
    save_table(SOUND[:200].assign(a=None), "empty.csv")
    predict = ["predict", *MODEL, "--output", "none.csv", "--data"]
    for given in (predict, ["evaluate", *MODEL, "--data"], ["retrain", *MODEL, "--data"]):
        assert "Every cell is empty in the column 'a'" in refusal(*given, "empty.csv")
    assert not Path("none.csv").exists()
    refusal("evaluate", "--model", "models:/m@challenger", "--promote", "--data", "empty.csv")
    with pytest.raises(ValueError, match="Every cell is empty in the column 'a'"):
        mlflow.pyfunc.load_model(MODEL[1]).predict(SOUND[:200].assign(a=None))

    one_gap, idle = SOUND.assign(a=SOUND["a"][1:]), SOUND.assign(count=None)
    for rows in (one_gap, idle, SOUND[:3].assign(a=None)):
        save_table(rows, "gaps.csv")
        assert f"Wrote {len(rows):,} rows" in command(*predict, "gaps.csv")


def test_a_table_that_is_not_sampled_as_it_is_taken_to_be_is_refused():
    def sample(seed):
        rows = mixed_table(4_000, 0.03, seed)
        return rows[(rows["label"] == "fraud") | (rows.index % 5 == 0)]

    save_table(sample(0), "first.csv")
    save_table(sample(1), "sample.csv")
    save_table(mixed_table(2_000, 0.03, seed=2), "whole.csv")
    given = [
        "--samplers",
        "none",
        "--n-trials",
        1,
        "--model-name",
        "sampled",
        "--data",
        "first.csv",
    ]
    uri = summary_of("search", *QUICK, *given, "--negative-rate", 0.2)["model_uri"]
    evaluate, retrain = ([name, "--model", uri, "--data"] for name in ("evaluate", "retrain"))
    assert "it seems to be such a sample" in refusal(*evaluate, "sample.csv")
    assert "it does not seem to be such a sample" in refusal(*retrain, "whole.csv")
    for rows in (["whole.csv"], ["sample.csv", "--negative-rate", 0.2]):
        assert summary_of(*evaluate, *rows)["warnings"] == []
    command(*retrain, "sample.csv")
    command(*retrain, "whole.csv", "--negative-rate", 1)
