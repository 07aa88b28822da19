"""What monotone constraints cost in PR-AUC, and how often a model without them breaks them.

python experiments/benchmarks/constraints.py --data FOLDER --table lending_club \\
    --increasing int_rate --decreasing annual_inc
"""

import argparse
import json
import tempfile
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import tables
from logs import rarelab
from sklearn.metrics import average_precision_score

_APPLICANTS, _STEPS = 300, 20


def broken_share(model, rows: pd.DataFrame, name: str, direction: int) -> float:
    """Return the share of some rows whose probability moves the wrong way anywhere in a column."""
    grid, some = rows[name].quantile(np.linspace(0, 1, _STEPS)), rows[:_APPLICANTS]
    changed = some.loc[some.index.repeat(_STEPS)].assign(**{name: np.tile(grid, len(some))})
    steps = np.diff(model.predict(changed)["probability"].to_numpy().reshape(len(some), _STEPS))
    return float((direction * steps < -1e-9).any(axis=1).mean())


def run(entry: dict, split: int, flags: list[str], args: argparse.Namespace) -> list[dict]:
    target = entry["target"]
    train, test = tables.split(tables.load(entry), target, split)
    directions = dict.fromkeys(args.increasing, 1) | dict.fromkeys(args.decreasing, -1)
    with tempfile.TemporaryDirectory() as name:
        train.to_parquet(Path(name, "train.parquet"), index=False)
        given = ["--data", "train.parquet", "--target", target, "--model-name", "benchmark"]
        rarelab(
            Path(name), "search", *given, "--split", "random", "--time-budget", args.budget, *flags
        )
        mlflow.set_tracking_uri(f"sqlite:///{name}/mlflow.db")
        aliases = ("champion", "single")
        models = {
            alias: mlflow.pyfunc.load_model(f"models:/benchmark@{alias}") for alias in aliases
        }
    return [
        {
            "split": split,
            "constrained": bool(flags),
            "alias": alias,
            "pr_auc": average_precision_score(test[target], model.predict(test)["probability"]),
            **{name: broken_share(model, test, name, way) for name, way in directions.items()},
        }
        for alias, model in models.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="holds an index.json")
    parser.add_argument("--table", required=True)
    parser.add_argument("--increasing", nargs="*", default=[])
    parser.add_argument("--decreasing", nargs="*", default=[])
    parser.add_argument("--splits", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    flags = ["--increasing", ",".join(args.increasing), "--decreasing", ",".join(args.decreasing)]
    entry, cells = tables.read_index(args.data)[args.table], []
    for split in args.splits:
        for own in ([], flags):
            cells += (new := run(entry, split, own, args))
            print(*map(json.dumps, new), sep="\n", flush=True)
    means = pd.DataFrame(cells).drop(columns="split").groupby(["alias", "constrained"]).mean()
    print(means.round(3).to_string())


if __name__ == "__main__":
    main()
