import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import pytest
from support import (
    QUICK,
    children,
    command,
    free_port,
    mixed_table,
    prepared,
    running,
    save_table,
    stored_trials,
    summary_of,
    trial_of,
    wait_until,
)

from rarelab.scheduling.executors import open_executor
from rarelab.scheduling.executors.base import WorkerLost
from rarelab.scheduling.tasks import score_fold
from rarelab.training.policy import Policy


def without_times(folds):
    return [
        {k: v for k, v in fold.items() if k not in ("fit_seconds", "scoring_ms")} for fold in folds
    ]


@pytest.mark.slow
def test_a_local_worker_scores_as_this_process_does_and_is_replaced_when_it_dies():
    problem = prepared()
    task = (problem.space.policy("cssmc", "lightgbm"), 0, None, "none", False, np.inf)
    with open_executor(1, None, timed=True) as executor:
        executor.load(problem.folds, 1)
        (worker,) = psutil.Process().children()
        first = executor.submit(score_fold, *task).result()
        worker.suspend()
        doomed = executor.submit(score_fold, *task)
        wait_until(lambda: doomed.running() and executor._running)
        time.sleep(0.2)  # until the request is with the worker
        worker.kill()
        with pytest.raises(WorkerLost, match="worker process ended with status -9"):
            doomed.result()
        second = executor.submit(score_fold, *task).result()
    for result in (first, second):
        np.testing.assert_array_equal(
            result.probability, score_fold(problem.folds, *task).probability
        )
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

        def kill_a_worker():
            wait_until(lambda: len(stored_trials()) >= 3)
            os.killpg(workers[0].pid, signal.SIGKILL)
            return len(stored_trials())

        killed_after = stack.enter_context(ThreadPoolExecutor(1)).submit(kill_a_worker)
        command("search", *QUICK, "--n-trials", 12, "--scheduler", address, "--blend", "false")
        assert killed_after.result() < 12
        save_table(mixed_table(seed=1), "other.csv")
        compare = ["compare", "--data", "table.csv,other.csv", "--target", "label", "--folds", 2]
        compare += ["--samplers", "smote", "--classifier", "logistic", "--repeats", 1]
        remote = summary_of(*compare, "--scheduler", address)["tables"]
    for there, here in zip(remote, summary_of(*compare)["tables"], strict=True):
        assert there["scores"] == pytest.approx(here["scores"])
    (parent,) = store.search_runs(["1"], "tags.`rarelab.job` = 'search'")
    trials = stored_trials()
    assert len(children(store, parent.info.run_id)) == len(trials) == 12
    problem = prepared(frame)
    for trial in [trial for trial in trials if trial["outcome"]["state"] == "complete"][:4]:
        here = trial_of(problem, Policy(**trial["policy"])).outcome
        assert without_times(trial["outcome"]["folds"]) == without_times(here.folds)
