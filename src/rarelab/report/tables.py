"""Results as DataFrames, and as grids of text to show."""

import json
from typing import Any

import numpy as np
import pandas as pd

from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.candidates import SCORE_NAMES
from rarelab.evaluation.final_model import FinalModel
from rarelab.measures.curve import TITLES
from rarelab.report import sentences
from rarelab.stored.trial import Trial
from rarelab.wording import amount, percent

Grid = list[list[str]]  # the first row is the header
ROLES = {
    "winner": "Winner",
    "single": "Best single policy",
    "blend": "Blend",
    "resampled": "Best with resampling",
    "baseline": "Baseline",
}
_HEADINGS = {
    "entropy_10_bins": "entropy (10 bins)",
    **TITLES,
    "f1_at_half": "F1 at 0.5",
    "kl": "KL",
    "entropy_gap_10_bins": "entropy gap (10 bins)",
    "train_rows": "training rows in a fold",
    "fit_seconds": "seconds per fold",
    "final_score": "final score",
    "log_loss": "log loss",
    "scoring_ms": "ms to score 1,000 rows",
    "model_kb": "size in kB",
}
_UNFINISHED = {"pruned": "pruned", "stopped": "out of time", "failed": "failed"}
_UNFINISHED |= {"superseded": "on other folds"}
# Tied scores can put an alert rate out of reach. One that is missed by more than this is told.
_ALERT_RATE_TOLERANCE = 0.1


def candidates(trials: list[Trial], run_ids: dict[int, str]) -> pd.DataFrame:
    """Make a row of each candidate subset."""
    rows = [
        {
            "trial": trial.number,
            **trial.policy.class_param,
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
    leading = [
        "trial",
        *(trials[0].policy.class_param if trials else ()),
        "sampler",
        "state",
        *MAIN_SETTINGS,
        "candidate",
        "chosen",
    ]
    leading += [
        "kl",
        "entropy_10_bins",
        "entropy_gap_10_bins",
        "entropy_own_bins",
        "entropy_gap_own_bins",
    ]
    leading += [*SCORE_NAMES, "scored_by", "run_id"]
    table = pd.DataFrame(rows)
    table = table.reindex(columns=list(dict.fromkeys([*leading, *table.columns])))
    return table.astype(dict.fromkeys(MAIN_SETTINGS[:3], "Int64"))


def reproduction(
    results: pd.DataFrame, published: dict[tuple[str, str], dict[str, float]]
) -> pd.DataFrame:
    """Set each arm's mean and standard deviation over its repeats beside what was published."""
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
    if name in ("kl", "entropy_gap_10_bins") and not 0.1 <= value < 10:
        return f"{value:,.0f}" if value >= 100 else f"{value:.2g}"
    if isinstance(value, float):
        return (
            f"{value:.2f}"
            if name in ("kl", "entropy_gap_10_bins", "fit_seconds")
            else f"{value:.3f}"
        )
    return str(value)


def cells(row: dict[Any, Any], names: list[str]) -> dict[str, str]:
    """Write these columns of a row, keyed by their headings."""
    shown = {name: cell(name, row[name]) for name in names}
    if shown.get("train_rows") and (draws := row["draws"]) > 1:  # the logged figure is of one draw
        shown["train_rows"] = (
            f"{draws * row['train_rows']:,.0f} ({draws} draws of {shown['train_rows']})"
        )
    return {_HEADINGS.get(name, name): text for name, text in shown.items()}


def grid_of(rows: list[dict[str, str]]) -> Grid:
    """Make a grid of rows that are keyed by heading, and leave out the empty columns."""
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    return [headings, *([row[heading] for heading in headings] for row in rows)]


def shown_leaderboard(table: pd.DataFrame, trials: list[Trial], metric: str) -> Grid:
    """Show the figures that chose the best single trial, which is the table's first row."""
    titles, rows = {trial.number: trial.policy.title for trial in trials}, list[dict[str, str]]()
    names = ["final_score", "log_loss", *dict.fromkeys([metric, *TITLES])]
    names += ["fit_seconds", "scoring_ms", "model_kb"]
    for row in table.to_dict("records"):
        mark = _UNFINISHED.get(row["state"]) if rows else "best"
        rows.append(
            {"trial": _marked(f"{row['trial']}: {titles[row['trial']]}", mark)} | cells(row, names)
        )
    return grid_of(rows)


def shown_samplers(table: pd.DataFrame, metric: str) -> Grid:
    """Show the best of these complete trials for each sampler, with the measures of its subset."""
    names = [metric, "train_rows", "kl", "entropy_gap_10_bins", *TITLES, "fit_seconds", "trial"]
    best = table.sort_values(metric, ascending=False).drop_duplicates("sampler")
    return grid_of(
        [{"sampler": row["sampler"]} | cells(row, names) for row in best.to_dict("records")]
    )


def _marked(name: str, mark: str | None) -> str:
    return f"{name} ({mark})" if mark else name


def shown_test_scores(models: dict[str, FinalModel], metric: str, uris: dict[str, str]) -> Grid:
    """Show each model's test scores. `uris` has those that were registered, by role."""
    rows = []
    for role, model in distinct(models).items():
        row = {"model": f"{ROLES[role]}: {model.name}"}
        row |= {TITLES[name]: model.test.describe(name) for name in [metric, *TITLES]}
        row |= {f"test {k}": cell(k, model.test.scores[k]) for k in ("precision", "recall")}
        row["saved on the test rows"] = amount(model.savings.saved) if model.savings else ""
        row |= cells({"scoring_ms": model.scoring_ms}, ["scoring_ms"])
        rows.append(row | {"registered as": uris.get(role, "")})
    return grid_of(rows)


def shown_members(blend: FinalModel) -> Grid:
    return grid_of(
        [
            {
                "member": policy.title,
                "weight": f"{weight:.0%}",
                "settings": sentences.settings(policy),
            }
            for policy, weight in blend.policies
        ]
    )


def distinct(models: dict[str, FinalModel]) -> dict[str, FinalModel]:
    """Give each model once, under the first of its roles."""
    by_role: dict[str, FinalModel] = {}
    for role in ROLES:
        if role in models and all(models[role] is not other for other in by_role.values()):
            by_role[role] = models[role]
    return by_role


def shown_operating_points(points: pd.DataFrame) -> Grid:
    rows = []
    for point in points.to_dict("records"):
        share = percent(point["wanted"])
        if abs(point["alert_rate"] / point["wanted"] - 1) > _ALERT_RATE_TOLERANCE:
            share += f" (nearest: {percent(point['alert_rate'])})"
        row = {"rows flagged": share, "threshold": np.format_float_positional(point["threshold"])}
        row |= {f"expected {name}": cell(name, point[name]) for name in ("precision", "recall")}
        row["saved per 1,000 rows"] = amount(point["saved"]) if "saved" in point else ""
        rows.append(row)
    return grid_of(rows)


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
