"""RareLab on logs of events, with and without --entities, beside AutoGluon and a hand-made model.

    python experiments/benchmarks/logs.py --data FOLDER --autogluon PYTHON

FOLDER holds an index.json with each log's file, target, entities, time and time_gap. Everyone
learns from the first 70% of the rows in time, less the delay, and is scored on the rest. Each
finished cell is appended to --results, so the same command resumes where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from accuracy import run_binary_autogluon
from log_peer import hand_made
from sklearn.metrics import average_precision_score

METHODS = ["history", "plain", "hand_made", "autogluon"]
_TRAINING_SHARE = 0.7


def rarelab(folder: Path, *arguments) -> None:
    environment = {**os.environ, "MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
    command = [sys.executable, "-m", "rarelab", *map(str, arguments)]
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)


def search(folder: Path, about: dict, budget: float, *more) -> dict:
    """Search train.parquet with the defaults, and return the summary with the wall time."""
    started = time.monotonic()
    table = ["--data", "train.parquet", "--target", about["target"], "--time-column", about["time"]]
    own = ["--model-name", "benchmark", "--time-budget", budget, "--summary", "out.json"]
    rarelab(folder, "search", *table, "--time-gap", about["time_gap"], *own, *more)
    return json.loads((folder / "out.json").read_text()) | {"wall": time.monotonic() - started}


def predict(folder: Path, alias: str, *more) -> pd.Series:
    files = ["--data", "test.parquet", "--output", "scores.parquet"]
    rarelab(folder, "predict", "--model", f"models:/benchmark@{alias}", *files, *more)
    return pd.read_parquet(folder / "scores.parquet")["probability"]


def run_rarelab(folder: Path, about: dict, budget: float, method: str) -> list[dict]:
    has_history = method == "history"
    entities = ["--entities", ",".join(about["entities"])] if has_history else []
    summary = search(folder, about, budget, *entities)
    facts = {
        "seconds": summary["wall"],
        "trials": summary["n_trials"],
        "features": summary["data"]["features"],
        "policy": "{sampler} + {classifier}".format(**summary["best"]),
        "warnings": [warning["code"] for warning in summary["warnings"]],
    }
    history = ["--history", "earlier.parquet"] if has_history else []
    return [
        {"method": method, "alias": alias, "scores": predict(folder, alias, *history), **facts}
        for alias in ("champion", "single")
    ]


def run(method: str, log: pd.DataFrame, about: dict, args: argparse.Namespace) -> list[dict]:
    times, target = log[about["time"]], about["target"]
    gap = about["time_gap"]
    gap = pd.Timedelta(gap.replace("d", "D")) if times.dtype.kind == "M" else float(gap)
    cut = times.quantile(_TRAINING_SHARE, "higher")
    is_train, is_test = times <= cut - gap, times >= cut
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, rows in {"train": is_train, "earlier": ~is_test, "test": is_test}.items():
            log[rows].to_parquet(folder / f"{name}.parquet", index=False)
        if method == "autogluon":
            cells = [
                run_binary_autogluon(args.autogluon, folder, log[is_test], target, args.budget)
            ]
        elif method == "hand_made":
            started, scores = time.monotonic(), hand_made(log, about, gap, is_train, is_test)
            cells = [{"method": method, "scores": scores, "seconds": time.monotonic() - started}]
        else:
            cells = run_rarelab(folder, about, args.budget, method)
    for cell in cells:
        cell["pr_auc"] = average_precision_score(log[target][is_test], cell.pop("scores"))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--autogluon", help="the Python of an environment that has AutoGluon")
    parser.add_argument("--results", type=Path, default=Path("logs.jsonl"))
    parser.add_argument("--logs", nargs="+")
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=METHODS)
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    if "autogluon" in args.methods and not args.autogluon:
        parser.error("give --autogluon, or leave it out of --methods")

    index = json.loads((args.data / "index.json").read_text())
    args.results.touch()
    cells = [json.loads(line) for line in args.results.read_text().splitlines()]
    for name in args.logs or index:
        log = pd.read_parquet(args.data / index[name]["file"])
        for method in args.methods:
            if not any((cell["log"], cell["method"]) == (name, method) for cell in cells):
                new = [{"log": name, **cell} for cell in run(method, log, index[name], args)]
                with args.results.open("a") as file:
                    file.write("".join(json.dumps(cell) + "\n" for cell in new))
                cells += new
    table = pd.DataFrame(cells)
    table["label"] = table["method"] + " " + table.reindex(columns=["alias"])["alias"].fillna("")
    for figure in ("pr_auc", "seconds"):
        found = table.pivot_table(index="log", columns="label", values=figure)
        print(pd.concat([found, found.mean().to_frame("mean").T]).round(3).to_string(), "\n")


if __name__ == "__main__":
    main()
