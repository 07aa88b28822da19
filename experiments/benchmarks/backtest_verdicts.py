"""The verdict of `backtest` on generated logs that do not change, and on those whose rule does.

    python experiments/benchmarks/backtest_verdicts.py

Each log has 180 days, and its own size, rate of positives and rule. A search of one trial learns
from the first 60 days, and `backtest` then replays the whole log in periods of 30 days.
"""

import argparse
import json
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

from rarelab.cli import main as rarelab

DAYS, TRAINING_DAYS, COLUMNS = 180, 60, 8
CLASSIFIERS = ["lightgbm", "logistic", "xgboost", "lightgbm"]


def generated_log(seed: int, changes: bool) -> pd.DataFrame:
    """If the log `changes`, half of the columns get new effects from day 90 on."""
    rng = np.random.default_rng(seed)
    rows, rate = rng.integers(10_000, 60_000), rng.uniform(0.01, 0.04)
    day, X = np.sort(rng.uniform(0, DAYS, rows)), rng.normal(size=(rows, COLUMNS))
    before = rng.permutation([2, 1.5, 1, 0.5, 0, 0, 0, 0]) * rng.choice([-1, 1], COLUMNS)
    after = np.where(np.abs(before) >= 1.5, 0, before)
    after[np.flatnonzero(before == 0)[:2]] = 2, 1.5
    is_after = changes & (day >= DAYS / 2)
    risk = np.where(is_after, X @ after, X @ before) + X[:, 0] * X[:, 1] / 2
    risk += rng.logistic(size=rows)
    log = pd.DataFrame(X.round(3)).add_prefix("x")
    time = pd.Timestamp("2025") + pd.to_timedelta(day, "D").round("s")
    return log.assign(time=time, label=(risk > np.quantile(risk, 1 - rate)).astype(int))


def backtest(seed: int, changes: bool) -> dict:
    log = generated_log(seed, changes)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(None):
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
        log.to_parquet("log.parquet")
        log[log["time"].dt.day_of_year <= TRAINING_DAYS].to_parquet("first.parquet")
        search = "search --data first.parquet --target label --time-column time --time-gap 3d "
        search += (
            f"--samplers none --classifiers {CLASSIFIERS[seed % 4]} --n-trials 1 --model-name m"
        )
        replay = (
            "backtest --model models:/m@champion --data log.parquet --every 30d --summary s.json"
        )
        for command in (search, replay):
            rarelab([*command.split(), "--n-jobs", "1"], standalone_mode=False)
        return json.loads(Path("s.json").read_text()) | {"seed": seed, "changes": changes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=20, help="of each kind")
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--results", type=Path, help="write every summary to this JSON file")
    args = parser.parse_args()
    seeds = [*range(args.first_seed, args.first_seed + args.logs)]
    with ProcessPoolExecutor() as pool:
        summaries = list(pool.map(backtest, 2 * seeds, [False] * args.logs + [True] * args.logs))
    if args.results:
        args.results.write_text(json.dumps(summaries))
    table = pd.json_normalize(summaries)
    print(pd.crosstab(table["changes"], table["verdict"]).to_string(), "\n")
    table["decays"] = table["decay.high"] < 0
    print(table.groupby("changes")[["gain.mean", "decays"]].mean().round(3).to_string())


if __name__ == "__main__":
    main()
