"""RareLab beside its peers: test PR-AUC on every table of an index.json.

    python experiments/benchmarks/accuracy.py --data FOLDER

Each finished cell is appended to --results, so the same command resumes where it stopped.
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
from peers import CORES, PEERS
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"


def load(folder: Path, entry: dict) -> pd.DataFrame:
    path = folder / entry["file"]
    if path.suffix == ".parquet":
        table = pd.read_parquet(path)
    else:
        table = pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False)
    return table.drop(columns=entry["drop"])


def run_peer(name, table, entry, split, budget) -> list[dict]:
    train_rows, test_rows, y = split_rows(table, entry, split)
    X = table.drop(columns=entry["target"])
    X.columns = [f"x{index}" for index in range(X.shape[1])]  # LightGBM refuses some names
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude=["number", "bool"]), "category"))
    started = time.monotonic()
    scores = PEERS[name](
        X.loc[train_rows], y[train_rows].to_numpy(), X.loc[test_rows], split, budget
    )
    seconds = time.monotonic() - started
    pr_auc = average_precision_score(y[test_rows], scores)
    return [{"method": name, "pr_auc": pr_auc, "seconds": seconds}]


def run_rarelab(table, entry, split, budget) -> list[dict]:
    """Run the command with its defaults on a new store, then score its models from outside."""
    import mlflow

    train_rows, test_rows, y = split_rows(table, entry, split)
    with tempfile.TemporaryDirectory() as folder:
        table.loc[train_rows].to_parquet(f"{folder}/train.parquet", index=False)
        table.loc[test_rows].to_parquet(f"{folder}/test.parquet", index=False)
        store = f"sqlite:///{folder}/mlflow.db"
        command = [sys.executable, "-m", "rarelab", "search", "--model-name", "benchmark"]
        command += ["--data", "train.parquet", "--test-data", "test.parquet"]
        command += ["--target", entry["target"], "--positive", str(entry["positive"])]
        command += ["--time-budget", str(budget), "--summary", "summary.json"]
        started = time.monotonic()
        environment = {**os.environ, "MLFLOW_TRACKING_URI": store}
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - started
        summary = json.loads(Path(folder, "summary.json").read_text())
        mlflow.set_tracking_uri(store)
        rows = table.loc[test_rows].drop(columns=entry["target"])
        facts = {
            "seconds": seconds,
            "trials": summary["n_trials"],
            "tracking_share": summary["seconds"]["tracking"] / summary["seconds"]["search"],
            "policy": "{sampler} + {classifier}".format(**summary["best"]),
        }
        cells = []
        for alias in ("champion", "blend"):
            scores = mlflow.pyfunc.load_model(f"models:/benchmark@{alias}").predict(rows)
            pr_auc = average_precision_score(y[test_rows], scores["probability"])
            cells.append({"method": alias, "pr_auc": pr_auc, **facts})
        return cells


def split_rows(table, entry, split):
    y = (table[entry["target"]] == entry["positive"]).astype(int)
    return *train_test_split(table.index, test_size=0.3, stratify=y, random_state=split), y


def print_summary(cells: pd.DataFrame) -> None:
    scores = cells.pivot_table(index="table", columns="method", values="pr_auc")
    peers = [name for name in PEERS if name in scores]
    scores["best_peer"] = scores[peers].max(axis=1)
    print(pd.concat([scores, scores.mean().to_frame("mean").T]).round(4).to_string())
    if {"champion", "flaml"} <= set(scores):
        ahead = (scores["champion"] > scores["flaml"]).sum()
        print(f"\nchampion is ahead of FLAML on {ahead} of {len(scores)} tables")
        ours = cells[cells["method"] == "champion"].groupby("table")
        worst = {"seconds": "max", "trials": "min", "tracking_share": "max", "policy": "; ".join}
        print(ours.agg(worst).round(3).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder with an index.json")
    parser.add_argument("--results", type=Path, default=Path("accuracy.jsonl"))
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--methods", nargs="+", default=[*PEERS, "rarelab"])
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    index = json.loads((args.data / "index.json").read_text())
    args.results.touch()
    cells = [json.loads(line) for line in args.results.read_text().splitlines()]
    done = {(cell["table"], cell["split"], cell["method"]) for cell in cells}
    for name in args.tables or index:
        table = load(args.data, index[name])
        for split in args.splits:
            for method in args.methods:
                if (name, split, "champion" if method == "rarelab" else method) in done:
                    continue
                if method == "rarelab":
                    results = run_rarelab(table, index[name], split, args.budget)
                else:
                    results = run_peer(method, table, index[name], split, args.budget)
                new = [{"table": name, "split": split, **result} for result in results]
                with args.results.open("a") as file:
                    file.write("".join(json.dumps(cell) + "\n" for cell in new))
                cells += new
    print_summary(pd.DataFrame(cells))


if __name__ == "__main__":
    main()
