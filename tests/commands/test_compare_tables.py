import os
import signal
from pathlib import Path

import pandas as pd
import pytest
from support import (
    RARELAB,
    all_runs,
    children,
    codes,
    mixed_table,
    refusal,
    running,
    save_table,
    summary_of,
    wait_until,
)

FAST = [
    "--samplers",
    "random_under,smote",
    "--classifier",
    "logistic",
    "--folds",
    2,
    "--repeats",
    1,
]
FAST += ["--split", "random"]


def save_tables(*names):
    for seed, name in enumerate(names):
        save_table(mixed_table(300, 0.15, seed), name)


def test_each_table_is_a_child_and_one_that_fails_costs_no_other(store):
    save_tables("a.csv", "b,1.csv")
    save_table(mixed_table(300, 0.15, 9).rename(columns={"label": "<b>y</b>"}), "c.csv")
    Path("tables.yaml").write_text(
        "target: label\ntables:\n- a.csv\n- b,1.csv\n- gone.csv\n"
        "- {data: c.csv, target: <b>y</b>, drop: [count]}\n- c.csv\n- a.csv\n"
    )
    found = summary_of("compare", "--config", "tables.yaml", *FAST)
    states = {table["name"]: table["state"] for table in found["tables"]}
    assert states == dict.fromkeys(["a", "b-1", "c"], "complete") | dict.fromkeys(
        ["gone", "c #2", "a #2"], "failed"
    )
    assert codes(found) == {"table_failed"} and "the same rows as a" in found["output"]
    assert "With 3 tables, no test can tell" in found["output"]
    runs = {run.info.run_name: run for run in children(store, found["run_id"])}
    assert [run.info.status for run in runs.values()].count("FINISHED") == 3 and len(runs) == 6
    assert "gone.csv" in runs["compare gone"].data.tags["reason"]

    logged = pd.DataFrame(
        {
            t.data.params["sampler"]: t.data.metrics["pr_auc"]
            for t in children(store, run.info.run_id)
        }
        for run in runs.values()
        if run.info.status == "FINISHED"
    )
    ranks = {row["sampler"]: row["mean_rank"] for row in found["ranks"]}
    assert ranks == pytest.approx(logged.rank(axis=1, ascending=False).mean().to_dict())
    assert store.get_run(found["run_id"]).data.metrics["mean_rank/none"] == pytest.approx(
        ranks["none"]
    )
    report = Path(store.download_artifacts(found["run_id"], "report.html")).read_text()
    assert 'id="critical_difference"' in report and "<b>y</b>" not in report

    trial = children(store, runs["compare c"].info.run_id)[1]
    assert (
        summary_of("register", "--run-id", trial.info.run_id)["best"]["sampler"]
        == trial.data.params["sampler"]
    )
    assert "holds no policy" in refusal("register", "--run-id", found["run_id"])


def test_the_same_command_resumes_after_a_kill_but_not_on_a_changed_table(store):
    save_tables("a.csv", "b.csv")
    compare = ["compare", "--data", "a.csv,b.csv,c.csv", "--target", "label", *FAST]

    def finished():
        runs = [run for run in all_runs(store) if run.data.tags.get("rarelab.job") == "compare"]
        return {run.info.run_name: run.info.run_id for run in runs if run.info.status == "FINISHED"}

    save_table(mixed_table(3_000, seed=5), "c.csv")
    with running([*RARELAB, *compare]) as process:
        wait_until(lambda: len(finished()) >= 2)
        os.killpg(process.pid, signal.SIGKILL)
    before = finished()
    save_table(mixed_table(300, 0.15, 7), "b.csv")
    found = summary_of(*compare)
    now = {f"compare {table['name']}": table["run_id"] for table in found["tables"]}
    assert now["compare a"] == before["compare a"] and now["compare b"] != before["compare b"]
    assert {run.info.run_id for run in children(store, found["run_id"])} == set(now.values())
    assert not [
        run
        for run in all_runs(store)
        if run.info.status == "RUNNING" and "rarelab.job" in run.data.tags
    ]
    again = summary_of(
        "compare", "--tables", "a.csv", *compare[3:]
    )  # a finished comparison is not resumed
    assert again["tables"][0]["run_id"] != now["compare a"]


def test_what_would_fail_on_every_table_is_refused_before_any_run(store):
    save_tables("a.csv", "b.csv")
    compare = ["compare", "--data", "a.csv,b.csv", "--target", "label"]
    assert "no sampler 'smot'" in refusal(*compare, "--samplers", "smot")
    assert "belongs to one table" in refusal(*compare, "--test-data", "a.csv")
    assert "is the input file" in refusal(*compare, "--summary", "b.csv")
    Path("tables.yaml").write_text("tables:\n- {data: a.csv, targt: label}\n")
    assert "Did you mean 'target'" in refusal("compare", "--config", "tables.yaml")
    assert not all_runs(store)
    assert "No table could be compared" in refusal(*compare, "--target", "nope")
