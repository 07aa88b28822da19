"""Time, memory and accuracy on ever longer generated tables, beside one LightGBM.

python experiments/benchmarks/growth.py --millions 10 30 100
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import lightgbm
import long_table
import mlflow
import numpy as np
import pandas as pd
import psutil
from long_peers import batches
from sklearn.metrics import average_precision_score

from rarelab.tracking.loading import load_model

TOOLS = ["rarelab", "two_passes", "two_passes_capped", "all_rows"]
FRESH_ROWS = 10_000_000
RARELAB = [sys.executable, "-m", "rarelab"]
PEERS = [sys.executable, str(Path(__file__).with_name("long_peers.py").resolve())]


def measured(command: list[str], folder: Path) -> dict:
    """Run a command. Returns its seconds, and the peak memory of all its processes together."""
    store = {"MLFLOW_TRACKING_URI": f"sqlite:///{folder}/mlflow.db"}
    environment = os.environ | store | {"MLFLOW_DISABLE_TELEMETRY": "true"}
    started, peak = time.monotonic(), 0
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    assert process.returncode == 0
    return {"seconds": time.monotonic() - started, "peak_gb": peak / 1e9}


def rarelab(table: Path, fresh: Path, budget: str | None) -> dict:
    with tempfile.TemporaryDirectory(dir=table.parent) as name:
        folder, search = Path(name), ["search", "--data", str(table), "--target", "label"]
        search += ["--split", "random"]
        search += ["--summary", "summary.json", *(["--time-budget", budget] if budget else [])]
        found = measured([*RARELAB, *search], folder)
        summary = json.loads((folder / "summary.json").read_text())
        predict = ["predict", "--model", summary["single_uri"], "--data", str(fresh)]
        measured([*RARELAB, *predict, "--keep", "label", "--output", "scores.parquet"], folder)
        scores = pd.read_parquet(folder / "scores.parquet")
        mlflow.set_tracking_uri(f"sqlite:///{folder}/mlflow.db")
        card = load_model(summary["single_uri"]).model.card
    y, flagged = scores["label"] == 1, scores["prediction"] == 1
    true = {
        "precision": y[flagged].mean(),
        "recall": flagged[y].mean(),
        "alert_rate": flagged.mean(),
    }
    return found | {
        "pr_auc": average_precision_score(y, scores["probability"]),
        "passes_seconds": summary["seconds"]["passes"],
        "trials": summary["n_trials"],
        "best": f"{summary['best']['sampler']} + {summary['best']['classifier']}",
        "card": card.expected,
        "true": true,
        "warnings": [warning["code"] for warning in summary["warnings"]],
    }


def peer(name: str, table: Path, fresh: Path) -> dict:
    found = measured([*PEERS, name, str(table), "model.txt"], table.parent)
    model = lightgbm.Booster(model_file=table.with_name("model.txt"))
    scored = [(y, model.predict(X)) for X, y in batches(fresh)]
    return found | {
        "pr_auc": average_precision_score(*map(np.concatenate, zip(*scored, strict=True)))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, nargs="+", default=[10, 30, 100])
    parser.add_argument("--tools", nargs="+", default=TOOLS)
    parser.add_argument("--time-budget", help="Default: RareLab's own")
    parser.add_argument("--most-for-all-rows", type=int, default=30, help="in millions")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table, fresh = Path(folder, "table.parquet"), Path(folder, "fresh.parquet")
        long_table.write(fresh, FRESH_ROWS, seed=1)
        for millions in args.millions:
            long_table.write(table, millions * 1_000_000)
            for tool in args.tools:
                if tool == "rarelab":
                    found = rarelab(table, fresh, args.time_budget)
                elif tool != "all_rows" or millions <= args.most_for_all_rows:
                    found = peer(tool, table, fresh)
                else:
                    continue
                print(json.dumps({"millions": millions, "tool": tool} | found), flush=True)


if __name__ == "__main__":
    main()
