"""RareLab beside its peers: test PR-AUC on every table of one or more index.json files.

    python experiments/benchmarks/accuracy.py --data FOLDER... --autogluon PYTHON

Everyone gets the training rows alone. Each finished cell is appended to --results, so the same
command resumes where it stopped. RareLab's champion is also held to its card, by `evaluate`.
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
from peers import PEERS, as_numbers_and_categories, pin_to_cores
from sklearn.metrics import average_precision_score

from rarelab.settings import ALARMS

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
OURS = ["single", "blend", "champion"]
LAST_CELL = {"rarelab": "champion"}


def run_peer(name, train, test, target, split, budget) -> list[dict]:
    X = as_numbers_and_categories(pd.concat([train, test]).drop(columns=target))
    started = time.monotonic()
    scores = PEERS[name](X[: len(train)], train[target].to_numpy(), X[len(train) :], split, budget)
    return [{"method": name, "scores": scores, "seconds": time.monotonic() - started}]


def run_autogluon(python, folder, test, target, budget, metric) -> dict:
    test.drop(columns=target).to_parquet(folder / "test.parquet", index=False)
    script = Path(__file__).with_name("autogluon_peer.py").resolve()
    command = [python, script, target, str(budget), metric]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    result = json.loads((folder / "result.json").read_text())
    return result | {"probabilities": pd.DataFrame(result["probabilities"])}


def run_binary_autogluon(python, folder, test, target, budget) -> dict:
    cell = run_autogluon(python, folder, test, target, budget, "average_precision")
    return {"method": "autogluon", "scores": cell.pop("probabilities").iloc[:, 1], **cell}


def run_rarelab(folder, test, target, budget) -> list[dict]:
    """Run the command with its defaults on a new store, then score its models from outside."""
    import mlflow

    store = f"sqlite:///{folder}/mlflow.db"

    def rarelab(*arguments) -> dict:
        command = [sys.executable, "-m", "rarelab", *map(str, arguments), "--summary", "out.json"]
        environment = {**os.environ, "MLFLOW_TRACKING_URI": store}
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        return json.loads((folder / "out.json").read_text())

    started, table = time.monotonic(), ["--data", "train.parquet", "--target", target]
    own = ["--split", "random", "--model-name", "benchmark", "--time-budget", budget]
    summary = rarelab("search", *table, *own)
    facts = {
        "seconds": time.monotonic() - started,
        "trials": summary["n_trials"],
        "policy": "{sampler} + {classifier}".format(**summary["best"]),
        "members": [f"{m['sampler']} + {m['classifier']}" for m in summary["members"]],
        "warnings": [warning["code"] for warning in summary["warnings"]],
    }
    test.to_parquet(folder / "test.parquet", index=False)
    judged = rarelab("evaluate", "--model", summary["model_uri"], "--data", "test.parquet")
    facts["card"] = against_card(judged)
    mlflow.set_tracking_uri(store)
    rows = test.drop(columns=target)
    models = {alias: mlflow.pyfunc.load_model(f"models:/benchmark@{alias}") for alias in OURS}
    return [
        {"method": alias, "scores": model.predict(rows)["probability"], **facts}
        for alias, model in models.items()
    ]


def against_card(judged: dict) -> dict:
    """Set what a card expected against what `evaluate` found, and note any alarm."""
    card, scores = (judged["models"][0][name] for name in ("card", "scores"))
    codes = {warning["code"] for warning in judged["warnings"]}
    errors = {f"{name} error": card[name] - scores[name] for name in ("precision", "recall")}
    ratio = {"alert rate ratio": scores["alert_rate"] / card["alert_rate"]}
    return errors | ratio | {code: code in codes for code in ALARMS}


def run(method, table, target, split, args) -> list[dict]:
    train, test = tables.split(table, target, split)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        train.to_parquet(folder / "train.parquet", index=False)
        if method == "rarelab":
            cells = run_rarelab(folder, test, target, args.budget)
        elif method == "autogluon":
            cells = [run_binary_autogluon(args.autogluon, folder, test, target, args.budget)]
        else:
            cells = run_peer(method, train, test, target, split, args.budget)
    for cell in cells:
        cell["pr_auc"] = average_precision_score(test[target], cell.pop("scores"))
    return cells


def differences(ours: pd.Series, theirs: pd.Series) -> dict:
    """Paired by table and split. The interval resamples tables: two splits of one are alike."""
    gaps = (ours - theirs).dropna()
    by_table = gaps.groupby("table").mean()
    means = np.random.default_rng(0).choice(by_table, (10_000, len(by_table))).mean(axis=1)
    return {
        "mean": by_table.mean(),
        "low": np.quantile(means, 0.025),
        "high": np.quantile(means, 0.975),
        "median": by_table.median(),
        "tables won": f"{(by_table > 0).sum()} of {len(by_table)}",
    }


def print_summary(cells: pd.DataFrame) -> None:
    cells["label"] = cells["method"] + cells["budget"].map(lambda s: "" if s == 60 else f"@{s:g}")
    scores = cells.pivot_table(index=["table", "split"], columns="label", values="pr_auc")
    sound = scores.drop(index=tables.FLAWED, errors="ignore")
    means = sound.groupby("table").mean().mean().to_frame(f"mean without {tables.FLAWED}").T
    print(pd.concat([scores.groupby("table").mean(), means]).round(4).to_string(), "\n")
    pairs = {
        (ours, peer): differences(sound[ours], sound[peer])
        for ours in sound.filter(regex=f"^({'|'.join(OURS)})")
        for peer in ["autogluon", *PEERS]
        if peer in sound
    }
    print(pd.DataFrame.from_dict(pairs, orient="index").round(4).to_string(), "\n")
    print(cells.groupby("label")["seconds"].agg(["median", "max"]).round(1).to_string())
    if "card" in cells:
        cards = pd.DataFrame(list(cells["card"][cells["method"] == "champion"]))
        print("\nThe champion's card, against the test rows:")
        print(cards.astype(float).describe().round(3).to_string())
    if "trained" in cells:
        print("\nAutoGluon's models, and the runs in which each trained:")
        print(cells["trained"].explode().value_counts().to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="holds an index.json")
    parser.add_argument("--autogluon", help="the Python of an environment that has AutoGluon")
    parser.add_argument("--results", type=Path, default=Path("accuracy.jsonl"))
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--methods", nargs="*", default=["autogluon", *PEERS, "rarelab"])
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    if "autogluon" in args.methods and not args.autogluon:
        parser.error("give --autogluon, or leave it out of --methods")
    pin_to_cores()

    index = tables.read_index(args.data)
    args.results.touch()
    cells = [json.loads(line) for line in args.results.read_text().splitlines()]
    done = {(c["table"], c["split"], c["method"]) for c in cells if c["budget"] == args.budget}
    for split in args.splits:
        for name in args.tables or [name for name in index if name != tables.FLAWED]:
            for method in args.methods:
                if (name, split, LAST_CELL.get(method, method)) in done:
                    continue
                results = run(method, tables.load(index[name]), index[name]["target"], split, args)
                new = [{"table": name, "split": split, "budget": args.budget, **r} for r in results]
                with args.results.open("a") as file:
                    file.write("".join(json.dumps(cell) + "\n" for cell in new))
                cells += new
    print_summary(pd.DataFrame(cells))


if __name__ == "__main__":
    main()
