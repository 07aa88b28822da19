"""Does a model do what its card says? Many seeds, every classifier family, and fresh rows.

    python experiments/benchmarks/promises.py [--data FOLDER...] [--seeds 20]

This is not the default search. Each run fits fixed policies, calibrates them and sets their
thresholds as `rarelab search` does, and is judged on rows that it never saw: 50,000 generated
ones, or half of a real table. All rules share one fit.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import tables
from scipy.special import expit

from rarelab.classifiers import CLASSIFIERS
from rarelab.columns.rows import Rows
from rarelab.evaluation.final_model import ModelBuilder
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.measures.curve import measure
from rarelab.plan.dataset import load_dataset
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import InProcess
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, run_search, start_runner
from rarelab.settings import SearchSettings
from rarelab.threads import thread_limit

RULES = {
    "f1": {},
    "recall": {"min_recall": 0.7, "confidence": 0.5},
    "precision": {"min_precision": 0.5, "confidence": 0.5},
    "sure recall": {"min_recall": 0.7, "confidence": 0.9},
    "sure precision": {"min_precision": 0.5, "confidence": 0.9},
}
QUICK = {
    "learning_rate": 0.15,
    "reg_lambda": 2,
    "trees": 40,
    "width": 32,
    "num_leaves": 8,
    "depth": 4,
}
SAMPLERS = ["none", "hard_negative", "none", "cssmc", "smote"]
REAL = ["mammography", "wilt", "thyroid_sick", "mlc_churn", "job_classes"]
BLEND = ["lightgbm", "logistic", "decision_tree"]


@cache
def population(rows: int, seed: int, signal: float = 1.0, group: int = 1) -> pd.DataFrame:
    """About 4% positive. The rows of a group share most of their columns and of their luck."""
    rng, unit = np.random.default_rng(seed), np.arange(rows) // group
    a, b, c, d, e = rng.normal(size=(5, rows))[:, unit] + 0.2 * rng.normal(size=(5, rows))
    risk = 2.2 * a + 1.2 * b * c + 1.5 * (d > 1) + rng.normal(size=rows)[unit]
    label = rng.random(rows) < expit(signal * (risk - 2.9) - 3.2)
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "e": e, "label": label.astype(int)})


def models_by_rule(frame: pd.DataFrame, family: str, seed: int, rules: dict, **given) -> dict:
    names, sampler = BLEND if family == "blend" else [family], SAMPLERS[seed % len(SAMPLERS)]
    given |= {"samplers": sampler, "classifiers": names, "score_candidates": "none", "seed": seed}
    settings = SearchSettings.resolve(target="label", **given)
    problem = Problem.of(load_dataset(settings, frame), settings, fresh_folds=False)
    own = QUICK | ({"learning_rate": 0.008} if family == "mlp" else {})
    policies = [problem.space.policy(sampler, name, {"ratio": 0.2}, own) for name in names]
    finished = FinishedTrials(problem.metric.name)
    runner = start_runner(problem, finished, InProcess(1), TimeBudget(), Listener())
    runner.run_all(policies)
    members = [(trial, 1 / len(names)) for trial in finished.trials]
    chosen = {"winner": [(members[0][0], 1.0)], "blend": members}
    final_fit = FinalFit(problem, runner.scheduler)
    refits, more_folds = final_fit.run(chosen), final_fit.threshold_folds
    rows, rescored = more_folds.scores(runner.scheduler.run(more_folds.jobs(chosen)))
    models = {}
    for name, rule in rules.items():
        with_rule = settings.model_copy(update=rule)
        builder = ModelBuilder(problem.data, with_rule, problem.folds, rows, {})
        models[name] = refits.models({"blend": members}, finished, rescored, builder)["blend"]
    return models


def thresholds(family: str, seed: int, entry: dict | None) -> list[dict]:
    train, fresh = population(4_000, seed), population(50_000, 10**6)
    if entry:
        table = tables.load(entry).rename(columns={entry["target"]: "label"})
        train = table.sample(frac=0.5, random_state=seed)
        fresh = table.drop(train.index)
    models = models_by_rule(train, family, seed, RULES)
    probability, found = models["f1"].predictor.predict(fresh)["probability"].to_numpy(), []
    for rule, model in models.items():
        true = measure(fresh["label"].to_numpy(), probability, model.point.threshold)
        found.append(
            {"data": "real" if entry else "generated", "family": family, "rule": rule}
            | {name: true[name] for name in ("recall", "precision")}
            | {
                f"{name} error": getattr(model.point, name) - true[name]
                for name in ("recall", "precision")
            }
            | {"promised": not model.point.shortfall}
        )
    return found


def sampled(family: str, seed: int) -> float:
    frame, fresh = population(15_000, seed), population(50_000, 10**6)
    frame = frame[(frame["label"] == 1) | (frame.index % 10 == 0)]
    (model,) = models_by_rule(frame, family, seed, {"f1": {}}, negative_rate=0.1).values()
    return model.predictor.predict(fresh)["probability"].mean() / fresh["label"].mean()


def covered(group: int, seed: int) -> dict:
    """A fixed model's test intervals, against its scores on the whole population."""

    def rows_and_scores(frame: pd.DataFrame) -> tuple[Rows, np.ndarray]:
        return Rows(frame.to_numpy(), frame["label"].to_numpy()), expit(
            2 * frame["a"] - 5
        ).to_numpy()

    whole, scores = rows_and_scores(population(500_000, 10**6, group=group))
    truth = measure(whole.y, scores, 0.2)
    rows, scores = rows_and_scores(population(2_500, seed, group=group))
    units = [np.arange(len(rows)) // group] * (group > 1)
    intervals = Tested.of(Bootstrap(rows, units), scores, scores >= 0.2).intervals
    names = ("pr_auc", "roc_auc", "f1", "precision", "recall")
    return {"group size": group} | {
        k: intervals[k][0] <= truth[k] <= intervals[k][1] for k in names
    }


def finds_no_signal(seed: int) -> bool:
    settings = SearchSettings.resolve(
        target="label", n_trials=4, classifiers="logistic,decision_tree", score_candidates="none"
    )
    problem = Problem.of(
        load_dataset(settings, population(1_000 * (1 + seed % 3), seed, 0.0)), settings
    )
    result = run_search(problem, InProcess(1), TimeBudget())
    return "no_signal" in [notice.code for notice in result.notices]


def on_one_core(call: tuple):
    with thread_limit(1):
        return call[0](*call[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, nargs="*", default=[])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--families", nargs="+", default=[*CLASSIFIERS, "blend"])
    args = parser.parse_args()
    index, seeds = tables.read_index(args.data), range(args.seeds)
    runs = [(family, seed, None) for family in args.families for seed in seeds]
    real = [index[name] for name in REAL if name in index]
    runs += [
        (family, n + 5 * place, entry)
        for place, family in enumerate(args.families)
        for n, entry in enumerate(real, place)
    ]
    with ProcessPoolExecutor(2) as pool:

        def each(function, arguments) -> list:
            return list(pool.map(on_one_core, [(function, *own) for own in arguments]))

        found = pd.DataFrame([row for rows in each(thresholds, runs) for row in rows])
        found["met"] = np.where(
            found["rule"].str.endswith("recall"), found["recall"] >= 0.7, found["precision"] >= 0.5
        )
        asked = found[found["rule"] != "f1"]
        print(
            asked.groupby(["data", "rule"])[["promised", "met", "recall", "precision"]]
            .mean()
            .round(3)
        )
        sure = asked[asked["rule"].str.startswith("sure") & asked["promised"]]
        print(
            "\nMet, where promised:\n",
            sure.pivot_table("met", "family", ["data", "rule"], margins=True).round(2),
        )
        plain = found[~found["rule"].str.startswith("sure")]
        errors = plain.pivot_table(
            ["recall error", "precision error"], "family", "data", margins=True
        )
        print("\nThe card minus the truth:\n", errors.round(3), flush=True)
        ratios = each(sampled, [(family, seed) for family in args.families for seed in range(2)])
        print(
            f"\nMean probability over the true rate: {np.mean(ratios):.3f} ({min(ratios):.3f} "
            f"to {max(ratios):.3f})"
        )
        cover = pd.DataFrame(
            each(covered, [(group, seed) for group in (1, 10) for seed in range(300)])
        )
        print("\nCover of 95% intervals:\n", cover.groupby("group size").mean().round(3))
        print(
            "\nno_signal on noise:", np.mean(each(finds_no_signal, [(seed,) for seed in range(60)]))
        )


if __name__ == "__main__":
    main()
