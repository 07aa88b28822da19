"""The passes on real workers, and over a table that is long by the real limits."""

import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import pytest
from support import RARELAB, all_runs, free_port, long_table, running, save_parts, wait_until

from rarelab.plan.dataset import load_dataset
from rarelab.report.screen import Screen
from rarelab.scheduling.executors import open_executor
from rarelab.scheduling.passes import ScheduledPasses
from rarelab.settings import SplitSettings

SETTINGS = SplitSettings.resolve(data="parts", target="label")


def reads_of(process, folder):
    return any(str(folder) in file.path for file in process.open_files())


def test_dask_workers_read_the_parts_and_keep_the_same_rows(
    store, small_limits, monkeypatch, capsys
):
    pytest.importorskip("distributed")
    save_parts(long_table())
    here, port = load_dataset(SETTINGS), free_port()
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(running(["dask", "scheduler", "--port", port, *local], port))
        stack.enter_context(
            running(["dask", "worker", address, "--nthreads", 2, "--no-nanny", *local])
        )
        executor = stack.enter_context(open_executor(None, address, timed=True))
        passes = ScheduledPasses(lambda: executor, Screen())
        with monkeypatch.context() as patch:  # this process now cannot read a row but the first few
            patch.setattr("rarelab.scheduling.passes.accumulate", None)
            there = load_dataset(SETTINGS, passes=passes)
        assert "does not have" not in capsys.readouterr().out
        executor._client.run(
            exec, "from rarelab.sources.snapshot import Snapshot; Snapshot.is_here = False"
        )
        alone = load_dataset(SETTINGS, passes=passes)
        assert capsys.readouterr().out.count("this machine reads the table alone") == 1
    for data in (there, alone):
        assert data.plan.digest == here.plan.digest
        np.testing.assert_array_equal(data.train.values, here.train.values)


@pytest.mark.parametrize("arguments", [["search"], ["resample", "--output", "out.csv"]])
def test_ctrl_c_during_a_pass_leaves_nothing_behind(store, tmp_path, arguments):
    long_table(300_000).to_parquet("one.parquet")
    for folder in ("parts", "temporary"):
        Path(folder).mkdir()
    for number in range(200):
        os.link("one.parquet", f"parts/part.{number}.parquet")
    command = [*RARELAB, *arguments, "--data", "parts", "--target", "label"]
    environment = {"TMPDIR": str(tmp_path / "temporary"), "LOKY_MAX_CPU_COUNT": "2"}
    with running(command, **environment) as process:
        parent = psutil.Process(process.pid)
        wait_until(lambda: any(reads_of(child, "parts") for child in parent.children()))
        workers = parent.children()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
    assert "Traceback" not in Path("process.log").read_text()
    assert not any(worker.is_running() for worker in workers) and all_runs(store) == []
    assert {path.suffix for path in Path("temporary").iterdir()} <= {".lock"}
    left = {path.name for path in Path().iterdir()}
    assert left == {"one.parquet", "parts", "temporary", "mlflow.db", "process.log"}


def test_a_long_table_is_searched_under_a_cap_that_it_would_not_fit_in(store):
    long_table(300_000, 0.001).drop(columns="number").to_parquet("one.parquet")
    Path("parts").mkdir()
    for number in range(40):  # 60 million cells, which would need 3.2 GB
        os.link("one.parquet", f"parts/part.{number}.parquet")
    given = "--data parts --target label --classifiers logistic --samplers none --n-trials 1"
    search = " ".join([*RARELAB, "search", given])
    done = subprocess.run(
        f"ulimit -d 2500000; {search}", shell=True, capture_output=True, text=True
    )
    assert done.returncode == 0 and "has 12,000,000 rows" in done.stdout, done.stderr
