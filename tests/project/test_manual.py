"""The examples of the README and the tutorial, run."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from support import BIN, PROJECT, WITH_BIN, children, command, free_port, running

from rarelab.classifiers import CLASSIFIERS
from rarelab.cli import COMMANDS
from rarelab.dimensions import Shape
from rarelab.locations import flag
from rarelab.samplers.table import SAMPLERS


def blocks(page):
    return re.findall(r"^```(.+)\n((?:.*\n)+?)```", (PROJECT / page).read_text(), re.MULTILINE)


def shell(text, **environment):
    done = subprocess.run(
        ["bash", "-ec", text],
        env=os.environ | WITH_BIN | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(store):
    """Its .venv is the one that runs these tests, so that `make` has nothing to install."""
    for name in (
        "MLproject",
        "conda.yaml",
        "mlflow_entry.py",
        "Makefile",
        "pyproject.toml",
        "constraints.txt",
    ):
        shutil.copy(PROJECT / name, name)
    for name in ("src", "experiments"):
        Path(name).symlink_to(PROJECT / name)
    Path(".venv").mkdir()
    for part in BIN.parent.glob("[!.]*"):
        Path(".venv", part.name).symlink_to(part)
    Path(".venv/.ready").touch()
    return store


@pytest.mark.filterwarnings("error:.*history")
def test_the_tutorial(store):
    """With a quick classifier, and from a folder of the user's: paths are meant from there."""
    changes = {
        "5001": str(port := free_port()),
        "mlflow run .": f"mlflow run {PROJECT} -P classifiers=logistic",
        "rarelab compare": "rarelab compare --classifier logistic",
        "n_trials=3": "n_trials=3, classifiers='logistic'",
    }
    said = ""
    for kind, text in blocks("docs/tutorial.md"):
        for written, run in changes.items():
            text = text.replace(written, run)
        if kind == "text":
            continue
        if kind == "python":
            exec(text, {})
        elif kind == "sh" and text.startswith("rarelab "):  # in this process, to save its start
            for line in text.replace("\\\n", "").splitlines():
                said += command(*shlex.split(line)[1:])
        elif kind == "sh":
            shell(text)
        elif kind == "sh server":
            server = text
        else:
            with running(["bash", "-c", server], port):
                (answer,) = json.loads(shell(text, no_proxy="127.0.0.1"))["predictions"]
    assert answer["prediction"] == ("yes" if answer["probability"] >= 0.2 else "no")
    result = json.loads(Path("result.json").read_text())
    assert store.get_run(result["run_id"]).data.tags["mlflow.project.entryPoint"] == "main"
    assert len(children(store, result["run_id"])) == 20
    assert "epsilon" in Path("importances.html").read_text()
    assert result["test"]["pr_auc"] > 3 * 0.054  # the table's base rate
    assert set(store.get_registered_model("failures").aliases) == {
        "champion",
        "challenger",
        "single",
        "blend",
        "resampled",
    }
    assert list(pd.read_csv("scores.csv")) == ["machine_id", "probability", "prediction"]
    usual, large = pd.read_csv("alerts.csv")["probability"]
    assert large > 5 * usual
    cases = pd.read_csv("cases.csv").query("prediction == 1")
    assert set(cases.groupby(cases["time"].str[:10])["card"].nunique()) == {5}
    assert "have no label yet" in said and "Retraining every 14 days helps" in said
    assert "(challenger) is promoted to champion" in said


def test_the_readmes_commands(checkout):
    """As written, but for one trial, and without `make test`, which is running."""
    lines = [
        line.split(" #")[0].strip()
        for kind, text in blocks("README.md")
        for line in text.splitlines()
        if kind == "sh"
    ]
    built_in, own = (line for line in lines if line.startswith("make run"))
    quick = "-P n_trials=1 -P classifiers=logistic -P samplers=none"
    assert "generated, not real data" in shell(f'{built_in} ARGS="{quick}"')
    assert "local -P data=my_table.csv -P target=fraud" in shell(f"{own} --dry-run")
    assert [run.info.experiment_id for run in checkout.search_runs(["0"])] == []
    assert len(checkout.search_runs(["1"])) == 2 and checkout.get_experiment("1").name == "rarelab"
    assert set(lines) == {built_in, own, "make ui", "make test"}
    assert "mlflow ui --backend-store-uri" in shell("make --dry-run ui")


def test_the_reference_names_every_setting():
    named = set(re.findall(r"`(\w+)`", (PROJECT / "docs/reference.md").read_text()))
    kinds = SAMPLERS | CLASSIFIERS
    settings = {name for kind in kinds.values() for name in kind.space(Shape(50, 500, 5))}
    fields = {name for kind, _ in COMMANDS.values() for name in kind.model_fields}
    assert {*COMMANDS, *kinds, *settings, *fields} - named == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_every_flag_once_and_the_common_ones_first(name):
    page = command(name, "--help")
    flags = [flag(field) for field in [*COMMANDS[name][0].model_fields, "config", "help"]]
    assert sorted(re.findall(r"^  (--[\w-]+)", page, re.MULTILINE)) == sorted(flags)
    common = re.search(r"^(\w.*):\n((?:  .*\n)+)", page, re.MULTILINE)
    assert common[1] == "Common" and "--data " in common[2] and common[2].count("\n  --") < 8
