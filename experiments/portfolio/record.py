"""Store the held-out and test probabilities of many policies on many tables, once.

    python experiments/portfolio/record.py --data FOLDER... --out results/zoo

Each policy is treated as a search would: five folds of three quarters of the training rows, and a
refit on all of them. The splits are not those of the benchmark. `learn.py` reads the files.
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.plan.dataset import load_dataset
from rarelab.scheduling import tasks
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import InProcess
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, start_runner
from rarelab.settings import SearchSettings
from rarelab.threads import thread_limit

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
import tables  # noqa: E402

from rarelab.search.finished import FinishedTrials

MOST_ROWS = 10_000
POLICIES = json.loads(Path(__file__).with_name("policies.json").read_text())


def record(name: str, entry: dict, split: int, out: Path) -> None:
    target = entry["target"]
    train, test = tables.split(tables.load(entry), target, split)
    # Long tables are cut, and keep up to 1,000 positives, so that all of this takes minutes.
    if len(train) > MOST_ROWS:
        positives = train[train[target] == 1]
        kept = max(min(len(positives), 1_000), len(positives) * MOST_ROWS // len(train))
        rows = positives.index[:kept].union(train.index[train[target] == 0][: MOST_ROWS - kept])
        train, test = train.loc[rows], test[:25_000]
    settings = SearchSettings.resolve(
        target=target, split="random", samplers="all", classifiers="all", folds=5, repeats=1
    )
    problem = Problem.of(data := load_dataset(settings, train), settings, fresh_folds=False)
    folds = problem.folds
    scored = Rows(data.schema.encode(test), test[target].to_numpy())
    for label, about in POLICIES.items():
        if (path := out / f"{name}-{split}.{label}.npz").exists():
            continue
        policy = problem.space.policy("none", about["classifier"], {}, about["settings"])
        finished = FinishedTrials(problem.metric.name)
        with thread_limit(1):
            runner = start_runner(problem, finished, InProcess(1), TimeBudget(), Listener())
            runner.run_all([policy])
            (trial,) = finished.trials
            rounds = trial.outcome.rounds
            fit = tasks.fit_rows(folds, policy, rounds, data.rows, scored, "all", np.inf)
        np.savez(
            path,
            held_out=np.hstack(finished.held_out[0]),
            y=np.hstack([rows.y for rows in folds.held_out]),
            fold=np.repeat(range(5), [len(rows) for rows in folds.held_out]),
            test=fit.probability,
            test_y=scored.y,
            seconds=trial.outcome.seconds,
            rounds=trial.outcome.rounds or 0,
        )
    print(name, split, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, default=Path("results/zoo"))
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--splits", type=int, nargs="+", default=[2, 3])
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    index = tables.read_index(args.data)
    names = args.tables or [name for name in index if name != tables.FLAWED]
    runs = [(name, index[name], split, args.out) for split in args.splits for name in names]
    with ProcessPoolExecutor(2) as pool:
        for future in [pool.submit(record, *run) for run in runs]:
            future.result()


if __name__ == "__main__":
    main()
