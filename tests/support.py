"""Tables, commands and servers that many tests use."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from rarelab.advice import flags_in
from rarelab.cli import lacking_flags, main
from rarelab.plan.dataset import load_dataset
from rarelab.runtime.input_check import InputCheck
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import InProcess
from rarelab.scoring.new_rows import ModelScores
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, fit_policies, start_runner
from rarelab.settings import SearchSettings

PROJECT = Path(__file__).parents[1]
REAL_DATA = Path(os.environ.get("RARELAB_TEST_DATA", PROJECT.parent / "shared" / "data"))
BIN = Path(sys.executable).parent
WITH_BIN = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
RARELAB = [sys.executable, "-m", "rarelab"]
TABLE = ["--data", "table.csv", "--target", "label"]
QUICK = [*TABLE, "--classifiers", "logistic", "--folds", "3", "--repeats", "1"]
FAILURES = ["fine", "hot", "over load", "worn"]

needs_real_data = pytest.mark.skipif(
    not REAL_DATA.is_dir(), reason="set RARELAB_TEST_DATA to the folder of real tables"
)


def mixed_table(rows=600, rate=0.1, seed=0):
    """Numbers, a category, missing cells, an id with leading zeros and text labels."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, rows))
    colour = rng.choice(["red", "green", "NA", "None"], rows)
    risk = 2 * a - b + 1.5 * (colour == "red") + rng.normal(size=rows)
    return pd.DataFrame(
        {
            "id": [f"{number:05d}" for number in range(rows)],
            "a": a.round(4),
            "b": np.where(rng.random(rows) < 0.05, np.nan, b.round(4)),
            "count": rng.integers(0, 6, rows),
            "colour": colour,
            "label": np.where(risk > np.quantile(risk, 1 - rate), "fraud", "fine"),
        }
    )


def failures(rows=900, seed=0):
    """Three rare kinds of failure, each with a cause of its own, and one name with a space."""
    rng = np.random.default_rng(seed)
    heat, load, wear, other = rng.normal(size=(4, rows))
    logits = np.column_stack([np.zeros(rows), 4 * heat - 6.5, 4 * load - 7, 4 * wear - 7.5])
    kind = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    columns = {"heat": heat, "load": load, "wear": wear, "other": other}
    return pd.DataFrame(columns).round(4).assign(label=np.array(FAILURES)[kind])


def long_table(rows=40_000, rate=0.01, seed=0):
    """A row counter, three numbers and a category. Under `small_limits` it counts as long."""
    rng = np.random.default_rng(seed)
    a, b, c = rng.normal(size=(3, rows))
    colour = rng.choice(["red", "green", "blue"], rows)
    risk = 2 * a - b + 1.5 * (colour == "red") + rng.logistic(size=rows) / 2
    return pd.DataFrame(
        {
            "number": np.arange(rows),
            "a": a,
            "b": np.where(rng.random(rows) < 0.05, np.nan, b),
            "c": c,
            "colour": colour,
            "label": (risk > np.quantile(risk, 1 - rate)).astype(int),
        }
    )


def panel(years, customers=300, seed=0):
    """One row a customer and year. Some customers are prone to a claim, which no column shows."""
    rng = np.random.default_rng(seed)
    customer, size = np.tile(np.arange(customers), years), rng.normal(size=customers * years)
    risk = 2.5 * rng.normal(size=customers)[customer] + size / 2 + rng.logistic(size=len(size))
    year = np.repeat(2020 + np.arange(years), customers)
    label = (risk > 2.8).astype(int)
    return pd.DataFrame({"customer": customer, "year": year, "size": size, "label": label})


def statements(customers=300, rows_each=8, seed=0):
    """Customers whose rows share most of their risk, and whose income tells them apart."""
    rng, own = np.random.default_rng(seed), np.repeat(np.arange(customers), rows_each)
    spend = rng.normal(size=len(own))
    risk = 4 * rng.normal(size=customers)[own] + 2.5 * spend + rng.logistic(size=len(own))
    return pd.DataFrame(
        {
            "customer_id": [f"C{seed}-{number}" for number in own],
            "income": rng.lognormal(10, 0.5, customers).round(2)[own],
            "spend": spend.round(3),
            "label": (risk > np.quantile(risk, 0.92)).astype(int),
        }
    )


def incidents(rows=4_000, seed=0):
    """Bad spells of three days, in which the nights are worst."""
    rng = np.random.default_rng(seed)
    days, load = np.sort(rng.uniform(0, 210, rows)), rng.normal(size=rows)
    is_bad = (rng.permutation(70) < 10)[(days // 3).astype(int)]
    risk = 5 * is_bad + load + 2 * (days % 1 < 0.25) + rng.logistic(size=rows)
    times = pd.Timestamp("2025-01-01") + pd.to_timedelta(days, "D").round("min")
    label = (risk > np.quantile(risk, 0.9)).astype(int)
    return pd.DataFrame({"time": times, "load": load.round(3), "label": label})


def save_parts(frame, folder="parts", count=8):
    Path(folder).mkdir()
    for number, rows in enumerate(np.array_split(np.arange(len(frame)), count)):
        frame.iloc[rows].to_parquet(Path(folder, f"part.{number}.parquet"), index=False)
    return frame


def save_table(frame=None, name="table.csv"):
    frame = mixed_table() if frame is None else frame
    frame.to_csv(name, index=False)
    return frame


def prepared(frame=None, **given):
    settings = SearchSettings.resolve(**{"target": "label", "folds": 3, "repeats": 1, **given})
    return Problem.of(load_dataset(settings, mixed_table() if frame is None else frame), settings)


def trial_of(problem, policy):
    """The policy on every shared fold, in this process."""
    finished = FinishedTrials(problem.metric.name)
    start_runner(problem, finished, InProcess(1), TimeBudget(), Listener()).run_all([policy])
    return finished.trials[0]


def fitted(frame=None, sampler="none", classifier="logistic", settings=None, **given):
    """One policy's finished model, with no MLflow."""
    problem = prepared(frame, samplers=sampler, classifiers=classifier, **given)
    policy = problem.space.policy(sampler, classifier, {}, settings)
    return fit_policies(problem, [(policy, 1.0)], InProcess(1))


def model_of(*arguments, **given):
    return fitted(*arguments, **given).models["winner"]


def one_signal(x, signal, rate=0.1, seed=0):
    """A table whose label follows `signal`, which is what the column `x` should be read as."""
    rng = np.random.default_rng(seed)
    risk = pd.Series(np.asarray(signal)).rank(pct=True) + rng.normal(0, 0.01, len(x))
    label = (risk > np.quantile(risk, 1 - rate)).astype(int)
    return pd.DataFrame({"other": rng.normal(size=len(x)).round(3), "label": label, "x": x})


def command(*arguments, status=0):
    """Run `rarelab` in this process, and return what it printed."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    # So every test also checks that a command advises only flags that it has.
    named = {flag for line in result.output.splitlines() for flag in flags_in(line)}
    assert named & lacking_flags(arguments[0]) <= set(map(str, arguments)), result.output
    return result.output


def refusal(*arguments):
    return command(*arguments, status=2)


def summary_of(*arguments):
    output = command(*arguments, "--summary", "summary.json")
    return json.loads(Path("summary.json").read_text()) | {"output": output}


def codes(summary):
    return {warning["code"] for warning in summary["warnings"]}


def all_runs(client):
    return client.search_runs([each.experiment_id for each in client.search_experiments()])


def children(client, run_id):
    found = [run for run in all_runs(client) if run.data.tags.get("mlflow.parentRunId") == run_id]
    return sorted(found, key=lambda run: run.info.run_name)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(arguments, port=None, log="process.log", **environment):
    """A process, with all its children ended afterwards."""
    with open(log, "a") as output:
        process = subprocess.Popen(
            list(map(str, arguments)),
            stdout=output,
            stderr=output,
            env=os.environ | WITH_BIN | environment,
            start_new_session=True,
        )
    try:
        if port:
            wait_until(lambda: listens(port) or process.poll() is not None)
            assert process.poll() is None, Path(log).read_text()
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def mlflow_server(port, store=None):
    store = store or os.environ["MLFLOW_TRACKING_URI"]
    arguments = ["mlflow", "ui", "--backend-store-uri", store, "--port", port, "--workers", 1]
    return running(arguments, port, "server.log", MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false")


def stored_trials():
    """Read without Optuna, which would race a starting search to create the tables."""
    query = "select value_json from trial_user_attributes where key = 'rarelab' order by trial_id"
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect("file:optuna.db?mode=ro", uri=True)) as db,
    ):
        return [json.loads(text) for (text,) in db.execute(query)]
    return []


def scores_of(predictor, frame):
    return ModelScores(predictor.model, predictor.score(frame, InputCheck(predictor.model)), [])
