"""The time and memory of `backtest` on the fraud handbook's log, and of ranking all its rows.

python experiments/benchmarks/backtest_cost.py --log handbook.parquet
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd
from growth import RARELAB, measured
from handbook import FLAGS

TRAINING_DAYS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--every", nargs="+", default=["31d", "74h"], help="6 and 60 periods")
    args = parser.parse_args()
    log = pd.read_parquet(args.log)
    is_early = log["TX_DATETIME"] < log["TX_DATETIME"].min() + pd.Timedelta(days=TRAINING_DAYS)
    given = ["--model", "models:/m@champion", "--data", str(args.log.resolve())]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def summarised(*command: str) -> tuple[dict, dict]:
            cost = measured([*RARELAB, *command, "--summary", "out.json"], folder)
            return cost, json.loads((folder / "out.json").read_text())

        log[is_early].to_parquet(folder / "first.parquet")
        _, search = summarised("search", "--data", "first.parquet", *FLAGS, "--model-name", "m")
        print([f"{m['sampler']} + {m['classifier']}" for m in search["members"]], flush=True)
        for rule in ([], ["--top-k", "100"], ["--alert-rate", "0.01"]):
            command = [*RARELAB, "predict", *given, "--output", "scores.parquet", *rule]
            print("predict", *rule, json.dumps(measured(command, folder)), flush=True)
        for every in args.every:
            cost, summary = summarised("backtest", *given, "--every", every)
            answers = {key: summary[key] for key in ("verdict", "gain", "decay")}
            print(len(summary["periods"]), "periods", json.dumps(cost | answers), flush=True)


if __name__ == "__main__":
    main()
