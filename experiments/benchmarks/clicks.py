"""A generated log of clicks, in which the ids say more than their history does.

    python experiments/benchmarks/clicks.py --out FOLDER

Apps, channels and systems each have a rate of their own, which is higher for the rarer and later
ids. Positives are too few for a window to measure those rates. `logs.py` reads the folder.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

ROWS, RATE = 100_000, 0.003
IDS = {"ip": (40_000, 0.7), "app": (200, 1.4), "channel": (160, 1.0), "os": (120, 1.3)}


def clicks(seed: int) -> pd.DataFrame:
    rng, columns, risk = np.random.default_rng(seed), {}, np.zeros(ROWS)
    for name, (count, skew) in IDS.items():
        shares = np.arange(1, count + 1) ** -skew
        ranks = rng.choice(count, ROWS, p=shares / shares.sum())
        noisy_order = np.arange(count) + rng.normal(0, count / 20, count)
        columns[name] = noisy_order.argsort().argsort()[ranks]
        own_rates = rng.normal(0, 1.5 if name == "app" else 0.5, count)
        risk += own_rates[ranks] + 3 * (columns[name] > count / 2)
    risk += rng.logistic(size=ROWS)
    seconds = pd.to_timedelta(np.sort(rng.integers(0, 4 * 86_400, ROWS)), "s")
    installed = (risk > np.quantile(risk, 1 - RATE)).astype(int)
    return pd.DataFrame(columns).assign(time=pd.Timestamp("2025") + seconds, installed=installed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    (out := parser.parse_args().out).mkdir(parents=True, exist_ok=True)
    clicks(0).to_parquet(out / "clicks.parquet")
    about = {"file": "clicks.parquet", "target": "installed", "entities": [*IDS], "time": "time"}
    (out / "index.json").write_text(json.dumps({"clicks": about | {"time_gap": "1h"}}))
