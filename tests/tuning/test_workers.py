import os
import signal
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from support import (
    QUICK,
    RARELAB,
    children,
    free_port,
    prepared,
    running,
    save_table,
    stored_trials,
    wait_until,
)

from rarelab.model.policy import Policy
from rarelab.tuning.scoring import Task, collect, score_policy
from rarelab.tuning.workers import open_workers


def without_times(folds):
    return [{name: v for name, v in fold.items() if name != "fit_seconds"} for fold in folds]


def test_a_local_worker_scores_as_this_process_does_and_is_replaced_when_it_dies():
    _, folds, space = prepared()
    task = Task(space.policy("cssmc", "lightgbm"), folds.shared)
    with open_workers(1, None, timed=True) as workers:
        workers.load(folds, 1)
        (worker,) = psutil.Process().children()
        worker.suspend()
        doomed = workers.submit(score_policy, task)
        wait_until(doomed.running)
        worker.kill()
        doomed.exception()
        lost = collect(workers, doomed, 0).outcome
        outcome = workers.submit(score_policy, task).result().outcome
    assert lost.state == "complete" or "worker process ended" in lost.reason
    assert without_times(outcome.folds) == without_times(score_policy(folds, task).outcome.folds)
    assert psutil.Process().children() == []


def test_dask_scores_as_locally_and_survives_a_killed_worker(store):
    pytest.importorskip("distributed")
    frame, port = save_table(), free_port()
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(
            running(["dask", "scheduler", "--port", port, *local], port, "dask.log")
        )
        worker = ["dask", "worker", address, "--nthreads", 1, "--no-nanny", *local]
        workers = [stack.enter_context(running(worker, log="dask.log")) for _ in range(2)]
        wait_until(lambda: Path("dask.log").read_text().count("Registered to") == 2)
        search = [*RARELAB, "search", *QUICK, "--n-trials", 20, "--scheduler", address]
        process = stack.enter_context(running(search))
        wait_until(lambda: len(stored_trials()) >= 3 or process.poll() is not None)
        os.killpg(workers[0].pid, signal.SIGKILL)
        assert process.wait(180) == 0, Path("process.log").read_text()
    (parent,) = store.search_runs(["1"], "tags.`rarelab.job` = 'search'")
    trials = stored_trials()
    assert len(children(store, parent.info.run_id)) == len(trials) == 20
    folds = prepared(frame)[1]
    for trial in [trial for trial in trials if trial["outcome"]["state"] == "complete"][:6]:
        here = score_policy(folds, Task(Policy(**trial["policy"]), folds.shared)).outcome
        assert without_times(trial["outcome"]["folds"]) == without_times(here.folds)
