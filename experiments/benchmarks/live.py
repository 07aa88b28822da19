"""The CPU time of one event with 100 earlier rows through `mlflow.pyfunc`, beside a prepared row.

python experiments/benchmarks/live.py --data FOLDER_OF_LOGS
"""

import argparse
import json
import os
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd

import rarelab

TRAINING_ROWS, EARLIER_ROWS, EVENTS = 100_000, 100, 200


def cpu_ms(model, requests: dict[str, list[pd.DataFrame]]) -> dict[str, float]:
    """Time the kinds of request in turns, so that a slow spell of the machine hits them alike."""
    times = {kind: [] for kind in requests}
    for place in range(EVENTS):
        for kind, frames in requests.items():
            start = time.process_time()
            model.predict(frames[place])
            times[kind].append(time.process_time() - start)
    return {kind: round(1e3 * float(np.median(own)), 2) for kind, own in times.items()}


def as_json(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame that MLflow's server makes of these rows, with their times as text."""
    return pd.DataFrame(json.loads(frame.to_json(orient="records", date_format="iso")))


def measure(name: str, entry: dict, log: pd.DataFrame, budget: float) -> dict:
    target, time_column, entities = entry["target"], entry["time"], entry["entities"]
    log = log.sort_values(time_column, kind="stable")
    if len(log) > 5 * TRAINING_ROWS:  # some entities' rows, so that the log keeps its span
        log = log[log[entities[0]].isin(log[entities[0]].drop_duplicates()[::20])]
    log = log[:TRAINING_ROWS].reset_index(drop=True)
    roles = {"time_column": time_column, "time_gap": entry["time_gap"], "entities": entities}
    rarelab.search(log[:-EVENTS], target, time_budget=budget, model_name=name, **roles)
    model, events = mlflow.pyfunc.load_model(uri := f"models:/{name}@champion"), log[-EVENTS:]
    ready = rarelab.add_history(uri, events.drop(columns=target), log)

    requests, differences = [], []
    for place, expected in enumerate(model.predict(ready)["probability"]):
        event, row = events[place : place + 1].drop(columns=target), events.iloc[place]
        earlier = log[log[time_column] < row[time_column]].assign(is_history=True)
        is_own = (earlier[entities] == row[entities]).any(axis=1)
        whole = pd.concat([earlier[is_own], event.assign(is_history=False)])
        differences.append(abs(model.predict(whole)["probability"].item() - expected))
        # The newest of its entities' rows, filled up with others' where those are too few.
        requests.append(pd.concat([earlier[~is_own][-EARLIER_ROWS:], whole])[-EARLIER_ROWS - 1 :])
    kinds = {"prepared row": [ready[n : n + 1] for n in range(EVENTS)], "with history": requests}
    kinds |= {f"{kind}, from JSON": [*map(as_json, frames)] for kind, frames in kinds.items()}
    return {
        "log": name,
        "history columns": ready.shape[1] - events.shape[1] + 1,
        **cpu_ms(model, kinds),
        "largest difference of scores": max(differences),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--logs", nargs="+")
    parser.add_argument("--budget", type=float, default=60)
    args = parser.parse_args()
    index, data = json.loads((args.data / "index.json").read_text()), args.data.resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
        for name in args.logs or index:
            log = pd.read_parquet(data / index[name]["file"])
            print(json.dumps(measure(name, index[name], log, args.budget)), flush=True)


if __name__ == "__main__":
    main()
