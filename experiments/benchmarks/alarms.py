"""How often does `evaluate` raise an alarm on sound rows, and how often on a broken feed?

    python experiments/benchmarks/alarms.py --data FOLDER... [--seeds 3]

One classifier, with no search, learns from half of each table. Batches of the other half are then
judged as `evaluate` judges them: as they are, and with the most important column broken.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import tables

from rarelab.columns.rows import Rows
from rarelab.evaluation.monitoring import Monitor
from rarelab.plan.dataset import load_dataset
from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling.executors.base import InProcess
from rarelab.scoring.new_rows import ModelScores, NewRows
from rarelab.search.problem import Problem
from rarelab.search.run import fit_policies
from rarelab.settings import ALARMS, SearchSettings
from rarelab.threads import thread_limit

CLASSIFIERS = ["lightgbm", "logistic", "xgboost"]
MOST_TRAINING_CELLS = 600_000
BATCH_ROWS = [30, 300, 3_000]
BATCHES = 3


def fitted(train: pd.DataFrame, target: str, seed: int) -> tuple[Predictor, SearchSettings]:
    classifier = CLASSIFIERS[seed % len(CLASSIFIERS)]
    given = {"samplers": "none", "classifiers": classifier, "folds": 3, "repeats": 1, "seed": seed}
    settings = SearchSettings.resolve(target=target, positive=1, split="random", **given)
    problem = Problem.of(load_dataset(settings, train), settings, fresh_folds=False)
    policy = problem.space.policy("none", classifier, {}, {"learning_rate": 0.15})
    return fit_policies(problem, [(policy, 1.0)], InProcess(1)).models["winner"].predictor, settings


def feeds(batch: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The batch as it is, and with a column that is out of step. An empty one would be refused."""
    return {
        "sound": batch,
        "column shuffled": batch.assign(**{column: np.roll(batch[column].to_numpy(), 1)}),
    }


def one_model(name: str, entry: dict, seed: int) -> list[dict]:
    table, target, found = tables.load(entry), entry["target"], []
    train = table.sample(
        min(len(table) // 2, MOST_TRAINING_CELLS // table.shape[1]), random_state=seed
    )
    fresh, rng = table.drop(train.index), np.random.default_rng(seed)
    with thread_limit(1):
        model, settings = fitted(train, target, seed)
        column = model.encode.names[model.model.profile.importances.argmax()]
        for size in BATCH_ROWS * BATCHES:
            batch = fresh.sample(min(size, len(fresh)), random_state=rng)
            rows = Rows(np.empty((len(batch), 0)), batch[target].to_numpy())
            for feed, frame in feeds(batch, column).items():
                monitor = Monitor(NewRows(rows, True, []), settings.metric)
                scores = ModelScores(model.model, model.score(frame, InputCheck(model.model)), [])
                scored = monitor.judge(name, scores, settings)
                raised = {code: scored.raised(code) for code in ALARMS}
                found.append({"table": name, "feed": feed, "rows": size} | raised)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="holds an index.json")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    index = tables.read_index(args.data)
    runs = [(name, entry, seed) for name, entry in index.items() for seed in range(args.seeds)]
    with ProcessPoolExecutor(2) as pool:
        results = pool.map(one_model, *zip(*runs, strict=True))
        found = pd.DataFrame([row for rows in results for row in rows])
    found["any"] = found[list(ALARMS)].any(axis=1)
    batches = found.groupby(["feed", "rows"])
    print(batches[[*ALARMS, "any"]].mean().round(3).assign(batches=batches.size()))
    print("\nFalse alarms by table:")
    false_alarms = found[found["feed"] == "sound"].groupby("table")[[*ALARMS, "any"]].sum()
    print(false_alarms[false_alarms["any"] > 0])


if __name__ == "__main__":
    main()
