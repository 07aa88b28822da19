"""Time and memory of the same trials on the card data, and on ten jittered copies of it.

python experiments/benchmarks/growth.py creditcard.parquet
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

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

# The first round: no resampling, and each of these. The folds are fixed, as their default is not.
TRIALS = ["--samplers", "none,hard_negative,cssmc,entropy_under", "--n-trials", "4", "--folds", "3"]


def write_copies(table: pd.DataFrame, copies: int, path: Path) -> None:
    """Jittered, or a model could learn the copies of a validation row by heart."""
    rng, numbers = np.random.default_rng(0), table.columns.drop("Class")
    with pq.ParquetWriter(path, pa.Schema.from_pandas(table)) as writer:
        for _ in range(copies):
            noise = rng.normal(0, 0.3 * table[numbers].std(), table[numbers].shape)
            jittered = table.assign(**(table[numbers] + noise)).astype(table.dtypes)
            writer.write_table(pa.Table.from_pandas(jittered))


def measure(path: Path, jobs: int, limit: list[str]) -> dict:
    command = [sys.executable, "-m", "rarelab", "search", "--data", path.name, "--target", "Class"]
    command += [*limit, "--n-jobs", str(jobs), "--summary", "summary.json"]
    store = {"MLFLOW_TRACKING_URI": f"sqlite:///{path.parent}/mlflow.db"}
    environment = os.environ | store | {"MLFLOW_DISABLE_TELEMETRY": "true"}
    started, peak = time.monotonic(), 0
    process = psutil.Popen(command, cwd=path.parent, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    assert process.returncode == 0
    summary = json.loads((path.parent / "summary.json").read_text())
    return {
        "rows": summary["data"]["rows"],
        "limit": limit[-1] + " s" if "--time-budget" in limit else "4 trials",
        "seconds": time.monotonic() - started,
        "trial_seconds": summary["seconds"]["trials"],
        "peak_gb": peak / 1e9,
        "final_rows": summary["final_rows"],
        "pr_auc": summary["test"]["pr_auc"],
        "trials": summary["trial_states"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cards", help="the card data, as Parquet")
    parser.add_argument("--n-jobs", type=int, default=-1)
    parser.add_argument("--budgets", nargs="*", default=["30", "110"], help="on the larger table")
    args = parser.parse_args()
    table, results = pd.read_parquet(args.cards).drop(columns="Time"), []
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            write_copies(table, copies, path := Path(folder, "cards.parquet"))
            budgets = [["--time-budget", seconds] for seconds in args.budgets if copies > 1]
            results += [measure(path, args.n_jobs, limit) for limit in [TRIALS, *budgets]]
    print(pd.DataFrame(results).round(2).to_string(index=False))


if __name__ == "__main__":
    main()
