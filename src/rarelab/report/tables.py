"""Results as DataFrames, and as grids of text to show."""

import json
from statistics import fmean
from typing import Any

import pandas as pd

from rarelab.model.curve import SCORES, TITLES
from rarelab.model.evaluation import Evaluated
from rarelab.model.policy import Trial, ranked
from rarelab.model.verdict import Difference

Grid = list[list[str]]  # the first row is the header
ROLES = {"winner": "winner", "baseline": "no resampling", "blend": "blend"}
_METRICS = [
    *SCORES,
    "f1_at_half",
    "brier",
    "kl",
    "entropy",
    "entropy_gap",
    "train_rows",
    "fit_seconds",
]
_HEADINGS = {
    **TITLES,
    "f1_at_half": "F1 at 0.5",
    "kl": "KL",
    "entropy_gap": "H gap",
    "train_rows": "rows",
    "fit_seconds": "s/fold",
    "final_score": "final",
}


def _trials(trials: list[Trial], run_ids: dict[int, str]) -> pd.DataFrame:
    rows = [
        {
            "trial": trial.number,
            "sampler": trial.policy.sampler,
            "classifier": trial.policy.classifier,
            "state": trial.outcome.state,
            **{name: trial.outcome.metrics.get(name, float("nan")) for name in _METRICS},
            "params": trial.policy.params,
            "run_id": run_ids[trial.number],
        }
        for trial in trials
    ]
    return pd.DataFrame(rows)


def _best_first(trials: list[Trial], metric: str) -> list[Trial]:
    return ranked(trials, metric) + [trial for trial in trials if not trial.outcome.folds]


def leaderboard(
    trials: list[Trial],
    metric: str,
    winner: Trial,
    finalists: dict[int, list[float]],
    run_ids: dict[int, str],
) -> pd.DataFrame:
    """The winner, the other finalists by `final_score` (fresh folds included), then the rest."""
    final = {number: fmean(scores) for number, scores in finalists.items()}
    order = sorted(
        _best_first(trials, metric), key=lambda t: (t is not winner, -final.get(t.number, -1))
    )
    table = _trials(order, run_ids)
    table.insert(4, "final_score", table["trial"].map(final))
    return table


def comparison(
    trials: list[Trial], metric: str, differences: dict[str, Difference], run_ids: dict[int, str]
) -> pd.DataFrame:
    table = _trials(_best_first(trials, metric), run_ids)
    for name, part in (
        ("difference", "mean"),
        ("difference_low", "low"),
        ("difference_high", "high"),
    ):
        values = {sampler: getattr(each, part) for sampler, each in differences.items()}
        table[name] = table["sampler"].map(values).astype(float)
    verdicts = {"none": "baseline"} | {name: each.verdict for name, each in differences.items()}
    table["verdict"] = table["sampler"].map(verdicts).fillna("not measured")
    return table


def reproduction(
    results: pd.DataFrame, published: dict[tuple[str, str], dict[str, float]]
) -> pd.DataFrame:
    """Each arm's mean and standard deviation over its repeats, beside what was published."""
    arms = results.groupby(["arm", "classifier"], sort=False)
    table = arms.mean().join(arms.std().add_suffix("_sd")).assign(repeats=arms.size())
    figures = pd.DataFrame([published.get(arm, {}) for arm in table.index], table.index)
    return table.join(figures.add_prefix("published_")).reset_index()


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records"))


def cell(name: str, value: Any) -> str:
    if pd.isna(value):
        return ""
    if name in ("train_rows", "rows"):
        return f"{value:,.0f}"
    if name in ("kl", "entropy_gap") and not 0.1 <= value < 10:
        return f"{value:,.0f}" if value >= 100 else f"{value:.2g}"
    if isinstance(value, float):
        return f"{value:.2f}" if name in ("kl", "entropy_gap", "fit_seconds") else f"{value:.3f}"
    return str(value)


def _grid(table: pd.DataFrame, names: list[str]) -> Grid:
    rows = [[cell(name, row[name]) for name in names] for row in table.to_dict("records")]
    return [[_HEADINGS.get(name, name) for name in names], *rows]


def shown_leaderboard(table: pd.DataFrame, metric: str) -> Grid:
    pruned = table["state"].map({"pruned": " (pruned)", "complete": ""}).fillna(" (no score)")
    table = table.assign(policy=table["sampler"] + " + " + table["classifier"] + pruned)
    scores = list(dict.fromkeys([metric, *TITLES]))
    return _grid(
        table,
        [
            "trial",
            "policy",
            "final_score",
            *scores,
            "kl",
            "entropy_gap",
            "train_rows",
            "fit_seconds",
        ],
    )


def shown_comparison(table: pd.DataFrame, metric: str) -> Grid:
    gaps = table[["difference", "difference_low", "difference_high"]].dropna()
    texts = {row: str(Difference(mean, low, high, 0)) for row, mean, low, high in gaps.itertuples()}
    heading = f"{TITLES[metric]} against none"
    table = table.assign(**{heading: pd.Series(texts, dtype="str")})
    scores = ["f1_at_half", "f1", "roc_auc", "pr_auc"]
    return _grid(
        table,
        ["sampler", "kl", "entropy_gap", *scores, "train_rows", "fit_seconds", heading, "verdict"],
    )


def shown_test_scores(models: dict[str, Evaluated]) -> Grid:
    """A model that is the winner again is not shown twice."""
    names = [*TITLES, "precision", "recall"]
    grid = [["model", *(_HEADINGS.get(name, name) for name in names)]]
    for role, model in distinct(models).items():
        label = (
            f"{ROLES[role]}: {model.name if role != 'blend' else f'{len(model.policies)} policies'}"
        )
        scores = [
            "{:.3f} ({:.2f} to {:.2f})".format(model.test[n], *model.intervals[n]) for n in TITLES
        ]
        grid.append([label, *scores, *(f"{model.test[name]:.3f}" for name in names[len(TITLES) :])])
    return grid


def distinct(models: dict[str, Evaluated]) -> dict[str, Evaluated]:
    winner = models["winner"]
    return {role: m for role, m in models.items() if m is winner or m.policies != winner.policies}


def with_spread(table: pd.DataFrame, names: list[str]) -> Grid:
    def figure(row: dict[Any, Any], name: str) -> str:
        spread, published = row[f"{name}_sd"], row.get(f"published_{name}")
        text = cell(name, row[name]) + (f" ± {cell(name, spread)}" if spread > 1e-9 else "")
        return text if pd.isna(published) else f"{text} (published {published:g})"

    rows = [
        [row["arm"], row["classifier"], str(row["repeats"]), *(figure(row, name) for name in names)]
        for row in table.to_dict("records")
    ]
    headings = [{**_HEADINGS, "f1": "F1 at 0.5"}.get(name, name) for name in names]
    return [["sampler", "classifier", "runs", *headings], *rows]
