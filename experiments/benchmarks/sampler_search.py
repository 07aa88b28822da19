"""How far a search explores the four sampler settings, and how fast, beside a plain script.

    python experiments/benchmarks/sampler_search.py --data FOLDER... --tables NAME...

Each run is the command with its defaults, on the whole table and a new store. `payments` is the
table of `make run`, and `wide` is a generated one of 400,000 rows and 60 columns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import optuna
import pandas as pd
import sampler_peer
import tables
from sklearn.datasets import make_classification

from rarelab.sources.builtin import payments
from rarelab.stored.trial import Trial

UNJUDGED = ("cannot tell", "too few trials")


def table_of(name: str, index: dict) -> tuple[pd.DataFrame, str]:
    if name == "payments":
        return payments(), "fraud"
    if name == "wide":
        X, y = make_classification(400_000, 60, n_informative=15, weights=[0.97], random_state=0)
        return pd.DataFrame(X).add_prefix("x").assign(label=y), "label"
    return tables.load(index[name]), index[name]["target"]


def search(table: pd.DataFrame, target: str, budget: float) -> tuple[dict, list[Trial]]:
    """Run the command, and return its summary and the complete trials of its sampler search."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        table.to_parquet(folder / "table.parquet", index=False)
        command = [sys.executable, "-m", "rarelab", "search", "--data", "table.parquet"]
        command += ["--split", "random", "--target", target, "--time-budget", str(budget)]
        command += ["--summary", "summary.json"]
        environment = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
        environment["MLFLOW_DISABLE_TELEMETRY"] = "true"
        started = time.monotonic()
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        summary = json.loads((folder / "summary.json").read_text())
        summary["seconds"] = time.monotonic() - started
        study = optuna.load_study(
            study_name=summary["study_name"], storage=f"sqlite:///{folder}/optuna.db"
        )
        trials = [Trial.from_json(trial.user_attrs["rarelab"]) for trial in study.trials]
    return summary, [t for t in trials if (t.stage, t.outcome.state) == ("samplers", "complete")]


def a_minute(trials: list[Trial]) -> float:
    """Count the trials that ended in each minute from the first one's start to the last's end."""
    began = min(trial.finished_at - trial.outcome.seconds for trial in trials)
    return 60 * len(trials) / (max(trial.finished_at for trial in trials) - began)


def measure(table: pd.DataFrame, target: str, budget: float, peer_seconds: float) -> dict:
    summary, trials = search(table, target, budget)
    own = [trial for trial in trials if trial.policy.sampler.startswith(("cssmc", "entropy"))]
    proposed = [trial for trial in trials if trial.proposed_by == "optuna"]
    subsets = [t.policy for t in proposed if "sample_size" in t.policy.sampler_params]
    sizes = [policy.sampler_params["sample_size"] for policy in subsets]
    result = {
        "seconds": summary["seconds"],
        "cssmc and entropy": len(own),
        "judged": sum(effect["effect"] not in UNJUDGED for effect in summary["setting_effects"]),
        "effects": [effect["effect"] for effect in summary["setting_effects"]],
        "sizes": [min(sizes), max(sizes)] if sizes else None,
        "a minute": a_minute(trials),
        "a minute by Optuna": a_minute(proposed) if proposed else None,
        "champion": summary["test"]["pr_auc"],
        "single": summary["single_test"]["pr_auc"],
    }
    if peer_seconds and sizes:
        result |= sampler_peer.trials_a_minute(table, target, subsets, peer_seconds)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="holds an index.json")
    usual = ["creditcard", "flights", "diabetes_readmission", "bank_marketing", "crash_deaths"]
    parser.add_argument("--tables", nargs="+", default=[*usual, "payments", "wide"])
    parser.add_argument("--budget", type=float, default=110)
    parser.add_argument("--peer-seconds", type=float, default=8, help="for each script, or 0")
    args = parser.parse_args()
    index = tables.read_index(args.data)
    for name in args.tables:
        result = measure(*table_of(name, index), args.budget, args.peer_seconds)
        print(json.dumps({"table": name} | result), flush=True)


if __name__ == "__main__":
    main()
