"""Results as DataFrames, and as grids of text to show."""

import json
from typing import Any

import pandas as pd

from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.candidates import SCORE_NAMES
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.verdict import Difference
from rarelab.measures.curve import TITLES
from rarelab.report.sentences import sampler_labels
from rarelab.search.leaderboard import trial_table
from rarelab.search.trial import Trial

Grid = list[list[str]]  # the first row is the header
_HEADINGS = {
    **TITLES,
    "f1_at_half": "F1 at 0.5",
    "kl": "KL",
    "entropy_gap": "entropy gap",
    "train_rows": "rows",
    "fit_seconds": "seconds per fold",
    "final_score": "final",
    "log_loss": "log loss",
    "label": "sampler",
    "scoring_ms": "ms/1k",
    "model_kb": "kB",
}


def candidates(trials: list[Trial], run_ids: dict[int, str]) -> pd.DataFrame:
    """One row a candidate subset."""
    rows = [
        {
            "trial": trial.number,
            "sampler": trial.policy.sampler,
            "state": trial.outcome.state,
            "candidate": place,
            "chosen": candidate.chosen,
            **candidate.values,
            "scored_by": trial.outcome.candidates_by if "f1" in candidate.values else "",
            **trial.policy.sampler_params,
            "run_id": run_ids.get(trial.number),
        }
        for trial in trials
        for place, candidate in enumerate(trial.outcome.candidates)
    ]
    leading = ["trial", "sampler", "state", *MAIN_SETTINGS, "candidate", "chosen"]
    leading += ["kl", "entropy", "entropy_gap", *SCORE_NAMES, "scored_by", "run_id"]
    table = pd.DataFrame(rows)
    table = table.reindex(columns=list(dict.fromkeys([*leading, *table.columns])))
    return table.astype(dict.fromkeys(MAIN_SETTINGS[:3], "Int64"))


def comparison(
    trials: list[Trial], metric: str, differences: dict[int, Difference]
) -> pd.DataFrame:
    """Make a row of each trial, with its difference from no resampling. Those are by number."""
    table = trial_table(trials, metric)
    table.insert(2, "label", table["trial"].map(sampler_labels(trials)))
    parts = {"difference": "mean", "difference_low": "low", "difference_high": "high"}
    for name, part in parts.items():
        values = {number: getattr(each, part) for number, each in differences.items()}
        table[name] = table["trial"].map(values).astype(float)
    verdicts = {t.number: "baseline" for t in trials if t.policy.sampler == "none"}
    verdicts |= {number: each.verdict for number, each in differences.items()}
    table["verdict"] = table["trial"].map(verdicts).fillna("not measured")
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
    if name == "log_loss":
        return f"{value:#.4g}"
    if name == "scoring_ms":
        return f"{value:,.1f}"
    if name in ("train_rows", "rows", "model_kb"):
        return f"{value:,.0f}"
    if name in ("kl", "entropy_gap") and not 0.1 <= value < 10:
        return f"{value:,.0f}" if value >= 100 else f"{value:.2g}"
    if isinstance(value, float):
        return f"{value:.2f}" if name in ("kl", "entropy_gap", "fit_seconds") else f"{value:.3f}"
    return str(value)


def grid_of(rows: list[dict[str, str]]) -> Grid:
    """Make a grid of rows that are keyed by heading, and leave out the empty columns."""
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    return [headings, *([row[heading] for heading in headings] for row in rows)]


def _grid(table: pd.DataFrame, names: list[str]) -> Grid:
    rows = [[cell(name, row[name]) for name in names] for row in table.to_dict("records")]
    return [[_HEADINGS.get(name, name) for name in names], *rows]


def shown_leaderboard(table: pd.DataFrame, metric: str) -> Grid:
    pruned = table["state"].map({"pruned": " (pruned)", "complete": ""}).fillna(" (no score)")
    table = table.assign(sampler=table["sampler"] + pruned)
    scores = [*dict.fromkeys([metric, *TITLES])]
    costs = ["train_rows", "fit_seconds", "scoring_ms", "model_kb"]
    return _grid(
        table,
        [
            "trial",
            "classifier",
            "sampler",
            "final_score",
            "log_loss",
            *scores,
            "kl",
            "entropy_gap",
            *costs,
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
        ["label", "kl", "entropy_gap", *scores, "train_rows", "fit_seconds", heading, "verdict"],
    )


def shown_test_scores(models: dict[str, FinalModel]) -> Grid:
    """A model that is the winner again is not shown twice."""
    names = [*TITLES, "precision", "recall"]
    grid = [["model", *(_HEADINGS.get(name, name) for name in names)]]
    for role, model in distinct(models).items():
        about = model.name if len(model.policies) == 1 else f"{len(model.policies)} policies"
        scores = [model.test.describe(name) for name in TITLES]
        scores += [f"{model.test.scores[name]:.3f}" for name in names[len(TITLES) :]]
        grid.append([f"{role}: {about}", *scores])
    return grid


def distinct(models: dict[str, FinalModel]) -> dict[str, FinalModel]:
    winner = models["winner"]
    return {
        role: m for role, m in models.items() if role == "winner" or m.policies != winner.policies
    }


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
