"""RareLab beside AutoGluon and one LightGBM, on tables whose label has several classes.

    python experiments/benchmarks/classes.py --data FOLDER... --autogluon PYTHON

Every *.csv.gz of the folders is a table, with its class in the column `label`. Without --data,
tables of 20 classes are generated. Everyone gets the training rows alone. Each finished cell is
appended to --results, so the same command resumes where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import tables
from accuracy import differences, run_autogluon
from lightgbm import LGBMClassifier
from peers import CORES, as_numbers_and_categories, pin_to_cores
from sklearn.datasets import make_classification
from sklearn.metrics import average_precision_score, f1_score, log_loss

TARGET = "label"
PEERS = ["autogluon", "lightgbm", "lightgbm_weighted"]
GENERATED_SHAPES = [(3_000, 12), (50_000, 30), (300_000, 20), (9_000, 300)]


def twenty_classes(rows, columns) -> pd.DataFrame:
    """Generate a table in which ten columns tell the classes apart, and one class has 60%."""
    rare = np.geomspace(1, 0.2, 19)
    shares = [0.6, *(rare * (0.4 / rare.sum()))]
    settings = {"n_informative": 10, "n_redundant": 0, "class_sep": 1.5, "random_state": 0}
    X, y = make_classification(rows, columns, n_classes=20, weights=shares, **settings)
    return pd.DataFrame(X.round(4)).add_prefix("x").assign(**{TARGET: [f"kind {c}" for c in y]})


def read_tables(folders) -> dict[str, pd.DataFrame]:
    if not folders:
        return {f"{n}x{columns}": twenty_classes(n, columns) for n, columns in GENERATED_SHAPES}
    files = [path for folder in folders for path in sorted(folder.glob("*.csv.gz"))]
    return {path.name.removesuffix(".csv.gz"): tables.read(path) for path in files}


def run_lightgbm(train, test, split, class_weight) -> dict:
    X = as_numbers_and_categories(pd.concat([train, test]).drop(columns=TARGET))
    started = time.monotonic()
    model = LGBMClassifier(
        n_estimators=200,
        learning_rate=0.05,
        reg_lambda=10,
        class_weight=class_weight,
        n_jobs=CORES,
        random_state=split,
        verbose=-1,
    ).fit(X[: len(train)], train[TARGET])
    probabilities = pd.DataFrame(model.predict_proba(X[len(train) :]), columns=model.classes_)
    return {"seconds": time.monotonic() - started, "probabilities": probabilities}


def run_rarelab(folder, test, budget) -> dict:
    """Run the command with its defaults on a new store, then score its model from outside."""
    import mlflow

    store = f"sqlite:///{folder}/mlflow.db"
    command = [sys.executable, "-m", "rarelab", "search", "--data", "train.parquet"]
    command += ["--target", TARGET, "--split", "random", "--time-budget", str(budget)]
    started = time.monotonic()
    subprocess.run(
        [*command, "--summary", "out.json"],
        cwd=folder,
        env={**os.environ, "MLFLOW_TRACKING_URI": store},
        check=True,
        stdout=subprocess.DEVNULL,
    )
    seconds = time.monotonic() - started
    summary = json.loads((folder / "out.json").read_text())
    mlflow.set_tracking_uri(store)
    scored = mlflow.pyfunc.load_model(summary["model_uri"]).predict(test.drop(columns=TARGET))
    probabilities = scored.filter(regex="^probability_")
    return {
        "seconds": seconds,
        "trials": summary["n_trials"],
        "probabilities": probabilities.rename(columns=lambda name: name.split("_", 1)[1]),
        "predictions": scored["prediction"],
    }


def run(method, table, split, args) -> dict:
    train, test = tables.split(table, TARGET, split)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        train.to_parquet(folder / "train.parquet", index=False)
        if method == "rarelab":
            cell = run_rarelab(folder, test, args.budget)
        elif method == "autogluon":
            cell = run_autogluon(args.autogluon, folder, test, TARGET, args.budget, "log_loss")
        else:
            cell = run_lightgbm(train, test, split, "balanced" if "weighted" in method else None)
    probabilities, truth = cell.pop("probabilities"), test[TARGET]
    predictions = cell.pop("predictions", probabilities.idxmax(axis=1))
    by_class = {
        label: average_precision_score(truth == label, probabilities[label])
        for label in train[TARGET].value_counts().index[1:]
    }
    return cell | {
        "pr_auc": sum(by_class.values()) / len(by_class),
        "macro_f1": f1_score(truth, predictions, average="macro"),
        "log_loss": log_loss(truth, probabilities[sorted(probabilities)]),
        "pr_auc_by_class": by_class,
    }


def print_summary(cells: pd.DataFrame) -> None:
    for metric in ("pr_auc", "macro_f1", "log_loss"):
        scores = cells.pivot_table(index=["table", "split"], columns="method", values=metric)
        means = scores.groupby("table").mean()
        print(metric, pd.concat([means, means.mean().to_frame("mean").T]).round(4), "", sep="\n")
        if "rarelab" in scores and metric != "log_loss":
            peers = [peer for peer in PEERS if peer in scores]
            ahead = {peer: differences(scores["rarelab"], scores[peer]) for peer in peers}
            print(pd.DataFrame.from_dict(ahead, orient="index").round(4).to_string(), "\n")
    seconds = cells.pivot_table(index="table", columns="method", values="seconds", aggfunc="max")
    print("the longest run, in seconds", seconds.round(1), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+")
    parser.add_argument("--autogluon", help="the Python of an environment that has AutoGluon")
    parser.add_argument("--results", type=Path, default=Path("classes.jsonl"))
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--methods", nargs="*", default=[*PEERS, "rarelab"])
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    if "autogluon" in args.methods and not args.autogluon:
        parser.error("give --autogluon, or leave it out of --methods")
    pin_to_cores()

    by_name = read_tables(args.data)
    args.results.touch()
    cells = [json.loads(line) for line in args.results.read_text().splitlines()]
    cells = [cell for cell in cells if cell["budget"] == args.budget]
    done = {(cell["table"], cell["split"], cell["method"]) for cell in cells}
    for split in args.splits:
        for name in args.tables or by_name:
            table = by_name[name].astype({TARGET: str})
            for method in args.methods:
                if (name, split, method) in done:
                    continue
                cell = {"table": name, "split": split, "method": method, "budget": args.budget}
                cells.append(cell | run(method, table, split, args))
                with args.results.open("a") as file:
                    file.write(json.dumps(cells[-1]) + "\n")
    print_summary(pd.DataFrame(cells))


if __name__ == "__main__":
    main()
