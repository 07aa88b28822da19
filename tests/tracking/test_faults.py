import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

import mlflow
import pytest
from optuna.storages import RDBStorage
from support import (
    BIN,
    PROJECT,
    QUICK,
    RARELAB,
    all_runs,
    children,
    command,
    free_port,
    mixed_table,
    mlflow_server,
    refusal,
    running,
    save_table,
    stored_trials,
    summary_of,
    wait_until,
)

from rarelab.errors import StoreError
from rarelab.files import written_whole
from rarelab.tracking.loading import load_model
from rarelab.tracking.lock import registry_lock
from rarelab.tracking.store import all_pages

STUDY = ["search", *QUICK, "--study-name", "s", "--score-candidates", "none", "--blend", "false"]


def search_until(trials, process):
    wait_until(lambda: len(stored_trials()) >= trials or process.poll() is not None)
    assert process.poll() is None, Path("process.log").read_text()


def assert_resumes(store, kept):
    total = len(kept) + 2
    found = summary_of(*STUDY, "--n-trials", total)
    trials = stored_trials()
    assert trials[: len(kept)] == kept and found["n_trials"] == total
    assert len({json.dumps(trial["policy"], sort_keys=True) for trial in trials}) == total
    runs = children(store, found["run_id"])
    assert [int(run.info.run_name[:3]) for run in runs] == list(range(total))
    assert all("pr_auc" in run.data.metrics for run in runs)
    assert len([r for r in all_runs(store) if "rarelab.candidate" not in r.data.tags]) == total + 2
    assert "RUNNING" not in {run.info.status for run in all_runs(store)}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda s: s.name)
def test_a_stopped_search_keeps_its_trials_and_resumes(store, stop):
    save_table()
    with running([*RARELAB, *STUDY, "--n-trials", 5_000]) as process:
        search_until(4, process)
        wait_until(lambda: len(all_runs(store)) > 2)
        os.killpg(process.pid, stop)
        status = process.wait(60)
    kept, output = stored_trials(), Path("process.log").read_text()
    if stop != signal.SIGKILL:
        assert status == 128 + stop and "--study-name s" in output and "Traceback" not in output
        statuses = sorted(run.info.status for run in all_runs(store))
        assert statuses == ["FINISHED"] * len(kept) + ["KILLED"]
    assert_resumes(store, kept)


def test_a_server_that_goes_away_loses_no_trial_and_no_password_is_written(store):
    save_table()
    port = free_port()
    store.create_experiment("rarelab")  # so that its artifacts can be reached without the server
    address = {"MLFLOW_TRACKING_URI": f"http://ada:s3cret@127.0.0.1:{port}"}
    search = [*RARELAB, *STUDY, "--n-trials", 5_000]
    with (
        mlflow_server(port) as server,
        running(search, MLFLOW_HTTP_REQUEST_MAX_RETRIES="0", **address) as process,
    ):
        search_until(2, process)
        wait_until(lambda: len(all_runs(store)) > 2)
        os.killpg(server.pid, signal.SIGKILL)
        search_until(len(stored_trials()) + 3, process)
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM
    kept = stored_trials()
    assert len(all_runs(store)) - 1 < len(kept)
    assert_resumes(store, kept)
    assert [p for p in Path().rglob("*") if p.is_file() and b"s3cret" in p.read_bytes()] == []


def test_a_changed_study_is_refused_by_name(store):
    save_table()
    summary_of(*STUDY, "--n-trials", 1, "--storage", "sqlite:///optuna.db?password=s3cret")
    assert [p for p in Path().rglob("*") if p.is_file() and b"s3cret" in p.read_bytes()] == []
    assert "--clusters: None then, 3 now" in refusal(*STUDY, "--n-trials", 2, "--clusters", 3)
    assert "--samplers" in refusal(*STUDY, "--n-trials", 2, "--samplers", "smote")
    save_table(mixed_table(seed=1))
    assert "the table" in refusal(*STUDY, "--n-trials", 2)


def test_ctrl_c_while_registering_lets_that_finish(store, monkeypatch):
    save_table()
    create = mlflow.MlflowClient.create_model_version

    def interrupted(*arguments, **named):
        signal.raise_signal(signal.SIGINT)
        return create(*arguments, **named)

    monkeypatch.setattr(mlflow.MlflowClient, "create_model_version", interrupted)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        output = command("search", *QUICK, "--n-trials", 1, "--summary", "s.json", status=130)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    assert "@champion is now version 1" in output and Path("s.json").exists()
    assert {run.info.status for run in all_runs(store)} == {"FINISHED"}


@pytest.mark.parametrize(
    "cause", [MemoryError(), RuntimeError("std::bad_alloc"), OSError(12, os.strerror(12))]
)
def test_running_out_of_memory_is_called_that(store, monkeypatch, cause):
    def fail(*_, **__):
        raise cause

    monkeypatch.setattr("rarelab.commands.search.load_dataset", fail)
    assert refusal("search", *QUICK, "--n-trials", 1).startswith("Error: Out of memory")


def test_every_page_of_a_search_is_read(store):
    for number in range(4):
        store.create_experiment(f"e{number}")
    assert len(all_pages(partial(store.search_experiments, max_results=2))) == 5


@pytest.mark.slow
def test_two_searches_in_one_new_folder_of_any_name_both_finish(tmp_path, monkeypatch):
    (tmp_path := tmp_path / "données 위험").mkdir()
    monkeypatch.chdir(tmp_path)
    save_table()
    search = [*RARELAB, "search", *QUICK, "--n-trials", 3, "--blend", "false"]
    search += ["--samplers", "none,smote"]
    with running(search) as first, running(search) as second:
        assert (first.wait(240), second.wait(240)) == (0, 0), Path("process.log").read_text()
    client = mlflow.MlflowClient(f"sqlite:///{tmp_path}/mlflow.db")
    assert [run.info.status for run in all_runs(client)] == ["FINISHED"] * 8
    assert set(client.get_registered_model("rarelab-table").aliases) == {
        "champion",
        "challenger",
        "single",
        "resampled",
    }
    assert list(tmp_path.parent.iterdir()) == [tmp_path]


def test_a_deleted_experiment_and_unusable_stores_are_named(store, monkeypatch):
    save_table()
    search = ["search", *QUICK, "--n-trials", 2]
    store.delete_experiment(store.create_experiment("rarelab"))
    assert "mlflow experiments restore" in refusal(*search)
    message = refusal(*search, "--storage", f"postgresql://ada:s3cret@127.0.0.1:{free_port()}/x")
    assert "--storage" in message and "ada:***@" in message and "s3cret" not in message
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///table.csv/mlflow.db")
    assert "Cannot write table.csv/mlflow.db" in refusal(*search)


def test_a_model_that_cannot_be_stored_gets_no_version(store):
    save_table()
    location = Path("artifacts").resolve()
    store.create_experiment("rarelab", str(location))
    location.mkdir()
    (location / "models").touch()
    assert "Cannot use the MLflow store" in refusal("search", *QUICK, "--n-trials", 1)
    assert store.search_model_versions() == []
    assert sorted(run.info.status for run in all_runs(store)) == ["FAILED", "FINISHED"]


def test_a_write_that_runs_out_of_room_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(StoreError, match="free space"), written_whole(path) as draft:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, hard))
        try:
            draft.write_text("x" * 5_000)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(("table", "option"), [("trials", "--storage"), ("runs", "TRACKING_URI")])
def test_a_database_that_refuses_writes_is_quoted_without_a_traceback(store, table, option, caplog):
    save_table()
    RDBStorage("sqlite:///optuna.db").engine.dispose()
    change, path = ("insert", "optuna.db") if table == "trials" else ("update", "mlflow.db")
    with closing(sqlite3.connect(path)) as database:
        database.execute(
            f"create trigger no_room before {change} on {table} "
            "begin select raise(abort, 'disk is full'); end"
        )
    output = refusal("search", *QUICK, "--n-trials", 1) + caplog.text
    assert "Traceback" not in output and re.search(f"db: disk is full. .*{option}", output)


def test_a_table_too_wide_for_a_memory_cap_is_refused(store):
    import numpy as np
    import pandas as pd

    wide = pd.DataFrame(np.zeros((50_000, 2_000), dtype=bool)).rename(columns=str)
    wide.to_parquet("large.parquet")
    search = " ".join([*RARELAB, "search --data large.parquet --target 0 --n-trials 1"])
    done = subprocess.run(
        f"ulimit -d 3000000; {search}", shell=True, capture_output=True, text=True
    )
    assert done.returncode == 2 and "the limit here is 3.1 GB" in done.stderr


def test_a_full_temporary_folder_is_not_taken_for_a_missing_model(store):
    shutil.copytree(PROJECT / "tests" / "stored" / "v2", ".", dirs_exist_ok=True)
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, hard))
    try:
        with pytest.raises(StoreError, match="no room in the temporary folder.*TMPDIR"):
            load_model("model")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


def test_a_study_storage_of_an_older_optuna_is_told_and_the_advice_works(store):
    save_table()
    storage = RDBStorage("sqlite:///optuna.db")
    earlier = storage.get_all_versions()[1]
    storage.engine.dispose()
    with closing(sqlite3.connect("optuna.db")) as database, database:
        database.execute("update alembic_version set version_num = ?", [earlier])
        database.execute("drop index ix_trials_study_id")  # what the last migration adds
    search = ["search", *QUICK, "--n-trials", 1]
    advised = re.search("`(optuna .*)`", refusal(*search))[1]
    subprocess.run(f"{BIN}/{advised}", shell=True, check=True, capture_output=True)
    assert "Ship" in command(*search)


def test_the_next_command_ends_the_run_of_a_killed_retrain_but_not_of_a_live_one(store):
    save_table()
    command("search", *QUICK, "--n-trials", 1, "--samplers", "none", "--model-name", "m")
    given = ["--model", "models:/m/1", "--data", "table.csv"]

    def retrains():
        return store.search_runs(["1"], "tags.`rarelab.job` = 'retrain'")

    # Held here, the registry's lock keeps it from finishing.
    with registry_lock(store, "m"), running([*RARELAB, "retrain", *given]):
        wait_until(retrains)
        command("evaluate", *given)
        assert retrains()[0].info.status == "RUNNING"
    command("evaluate", *given)
    assert retrains()[0].info.status == "KILLED"
