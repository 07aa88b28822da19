"""How far a search explores the four sampler settings, and how well it keeps to its budget.

    python experiments/benchmarks/sampler_search.py --data FOLDER... --tables NAME... --budgets 110

Each run is the command with its defaults, on the whole table and a new store.
"""

import argparse
import ast
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import tables

from rarelab.dimensions import MAIN_SETTINGS


def measure(entry: dict, budget: float) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tables.load(entry).to_parquet(folder / "table.parquet", index=False)
        command = [sys.executable, "-m", "rarelab", "search", "--data", "table.parquet"]
        command += ["--split", "random"]
        command += ["--target", entry["target"], "--time-budget", str(budget)]
        command += ["--summary", "summary.json"]
        environment = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
        environment["MLFLOW_DISABLE_TELEMETRY"] = "true"
        started = time.monotonic()
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - started
        summary = json.loads((folder / "summary.json").read_text())
        board = pd.read_csv(next(folder.rglob("leaderboard.csv")))

    is_complete, fitting = board["state"] == "complete", board["fit_seconds"] * board["folds"]
    own = board[is_complete & board["sampler"].str.match("cssmc|entropy")]
    own = own[own["stage"] == "samplers"]  # the model search repeats their settings
    settings = pd.DataFrame(map(ast.literal_eval, own["params"])).reindex(columns=MAIN_SETTINGS)
    smallest = summary.get("smallest_subset") or {}
    return {
        "seconds": seconds,
        "trials": len(board),
        "unfinished share": fitting[~is_complete].sum() / fitting.sum(),
        "cssmc and entropy": len(own),
        "by Optuna": (own["proposed_by"] == "optuna").sum(),
        **settings.nunique(),
        "smallest share": smallest.get("share"),
        "its difference": smallest.get("difference", {}).get("mean"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="holds an index.json")
    parser.add_argument("--tables", nargs="+", default=["mlc_churn", "creditcard"])
    parser.add_argument("--budgets", type=float, nargs="+", default=[110])
    args = parser.parse_args()
    index = tables.read_index(args.data)
    results = {
        (name, budget): measure(index[name], budget)
        for name in args.tables
        for budget in args.budgets
    }
    print(pd.DataFrame.from_dict(results, orient="index").round(4).to_string())


if __name__ == "__main__":
    main()
