"""How often does `evaluate` raise an alarm where the rows of a customer or a machine are alike?

    python experiments/benchmarks/tied_alarms.py [--seeds 40]

One classifier, with no search, learns from a generated table. Files of new rows from the same
generator are then judged as `evaluate` judges them: as they are, and with the main column broken.
"""

import argparse
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from rarelab.evaluation.monitoring import Monitor
from rarelab.plan.dataset import load_dataset
from rarelab.scheduling.executors.base import InProcess
from rarelab.scoring.labelled_table import open_labelled
from rarelab.scoring.new_rows import score_new_rows
from rarelab.search.problem import Problem
from rarelab.search.run import fit_policies
from rarelab.settings import ALARMS, EvaluateSettings, SearchSettings
from rarelab.sources.passes import Passes
from rarelab.threads import thread_limit

FILES = 5  # of each size, for each model
FEEDS = {"sound": np.copy, "shifted": lambda level: level + 1.5, "out of step": np.flip}
Files = Iterator[tuple[str, pd.DataFrame, pd.DataFrame | None]]  # a size, rows and their history


def customers(count: int, rows_each: int, rng: np.random.Generator) -> pd.DataFrame:
    """Most of the risk is in a column that all of a customer's rows share."""
    own = np.repeat(np.arange(count), rows_each)
    level, x = rng.normal(size=count)[own], rng.normal(size=len(own))
    label = 2.5 * level + x + rng.logistic(size=len(own)) > 5
    return pd.DataFrame({"id": own, "level": level, "x": x, "label": label.astype(int)})


def machines(count: int, days: int, rng: np.random.Generator) -> pd.DataFrame:
    """Four readings a day, of a wear that changes over weeks."""
    wear = np.empty((4 * days, count))
    wear[0] = rng.normal(size=count)
    for step in range(1, len(wear)):
        wear[step] = 0.98 * wear[step - 1] + np.sqrt(1 - 0.98**2) * rng.normal(size=count)
    step, own = np.divmod(np.arange(wear.size), count)
    level, x = wear.ravel(), rng.normal(size=wear.size)
    label = 2.5 * level + x + rng.logistic(size=wear.size) > 5
    time = pd.Timestamp("2025") + pd.to_timedelta(6 * step, "h")
    return pd.DataFrame({"time": time, "id": own, "level": level, "x": x, "label": label * 1})


def with_groups(rng: np.random.Generator) -> tuple[pd.DataFrame, dict, Files]:
    sizes = [(10, 30), (40, 30), (200, 30), (2_000, 1)]
    files = ((f"{n} × {rows}", customers(n, rows, rng), None) for n, rows in sizes * FILES)
    return customers(200, 30, rng), {"group_column": "id"}, files


def with_entities(rng: np.random.Generator) -> tuple[pd.DataFrame, dict, Files]:
    log = machines(40, 500, rng)
    day = (log["time"] - log["time"][0]).dt.days
    periods = product([1, 7, 30], 150 + 70 * np.arange(FILES))
    files = (
        (f"{days} days", log[(day >= first) & (day < first + days)], log[day < first])
        for days, first in periods
    )
    return log[day < 120], {"time_column": "time", "entities": "id", "time_gap": "2d"}, files


def one_model(family: str, seed: int) -> list[dict]:
    generate = {"groups": with_groups, "entities": with_entities}[family]
    (train, given, files), results = generate(np.random.default_rng(seed)), []
    classifier = ["lightgbm", "logistic"][seed % 2]
    given |= {"samplers": "none", "classifiers": classifier, "folds": 3, "repeats": 1}
    settings = SearchSettings.resolve(target="label", **given)
    with thread_limit(1), tempfile.TemporaryDirectory() as folder:
        problem = Problem.of(load_dataset(settings, train), settings, fresh_folds=False)
        policy = problem.space.policy("none", classifier, {}, {"learning_rate": 0.15})
        model = fit_policies(problem, [(policy, 1.0)], InProcess(1)).models["winner"].predictor
        paths = {name: str(Path(folder, f"{name}.parquet")) for name in ("data", "history")}
        for (size, rows, history), feed in product(files, FEEDS):
            rows.assign(level=FEEDS[feed](rows["level"].to_numpy())).to_parquet(paths["data"])
            if history is not None:
                history.to_parquet(paths["history"])
            named = paths if history is not None else {"data": paths["data"]}
            evaluating = EvaluateSettings.resolve(model="m", **named)
            table = open_labelled(evaluating, [model.model], Passes(), True)
            new, (scores,) = score_new_rows(table, None, 1, Passes())
            scored = Monitor(new, settings.metric).judge("m", scores, settings)
            raised = {code: scored.raised(code) for code in ALARMS}
            results.append({"feed": feed, "family": family, "size": size} | raised)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=40)
    runs = product(["groups", "entities"], range(parser.parse_args().seeds))
    with ProcessPoolExecutor(2) as pool:
        results = pool.map(one_model, *zip(*runs, strict=True))
        files = pd.DataFrame([row for rows in results for row in rows])
    by_size = files.groupby(["feed", "family", "size"], sort=False)
    print(
        by_size.mean()
        .round(3)
        .assign(files=by_size.size())
        .sort_index(level=0, sort_remaining=False)
    )


if __name__ == "__main__":
    main()
