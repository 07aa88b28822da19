"""Scoring time through `mlflow.pyfunc`, beside a scikit-learn pipeline of 300 LightGBM trees.

python experiments/benchmarks/scoring.py --data FOLDER... --table diabetes_readmission
"""

import argparse
import os
import tempfile
import timeit
from contextlib import chdir
from functools import partial
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import tables
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import rarelab


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True)
    parser.add_argument("--table", default="diabetes_readmission")
    parser.add_argument("--dates", help="add a column of dates with this pattern, such as %%b-%%Y")
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    entry = tables.read_index(args.data)[args.table]
    table = tables.load(entry)
    if args.dates:
        minutes = np.random.default_rng(0).integers(5 * 365 * 1_440, size=len(table))
        table["date"] = (pd.Timestamp("2015") + pd.to_timedelta(minutes, "min")).strftime(
            args.dates
        )
    train, test = tables.split(table, target := entry["target"], 0)
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    encoder = make_column_transformer(
        (codes, make_column_selector(dtype_exclude="number")), remainder="passthrough"
    )
    pipeline = make_pipeline(encoder, LGBMClassifier(n_estimators=300, verbose=-1))
    pipeline.fit(train.drop(columns=target), train[target])
    scorers = {"pipeline": lambda rows: pipeline.predict_proba(rows)[:, 1]}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
        rarelab.search(train, target, split="random", time_budget=args.budget, model_name="m")
        for alias in ("champion", "single"):
            model = mlflow.pyfunc.load_model(f"models:/m@{alias}")
            scorers[alias] = lambda rows, model=model: model.predict(rows)["probability"]
    rows = test.drop(columns=target)
    singles = [rows[place : place + 1] for place in range(100)]  # so that no date is cached
    many = rows.sample(100_000, replace=True, random_state=0)
    results = {
        name: {
            "one row, ms": 1e3
            * np.median([timeit.timeit(partial(score, row), number=1) for row in singles]),
            "100,000 rows, s": min(timeit.repeat(lambda f=score: f(many), number=1, repeat=3)),
            "PR-AUC": average_precision_score(test[target], score(rows)),
        }
        for name, score in scorers.items()
    }
    print(pd.DataFrame(results).T.round(3).to_string())


if __name__ == "__main__":
    main()
