"""The trials as a table."""

from statistics import fmean

import pandas as pd

from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.candidates import SCORE_NAMES
from rarelab.measures.curve import SCORES
from rarelab.search.finished import FinishedTrials, ranked
from rarelab.search.selection import Selection
from rarelab.stored.trial import Trial

_METRICS = [
    *SCORES,
    "f1_at_half",
    "brier",
    "kl",
    "entropy_10_bins",
    "entropy_gap_10_bins",
    "train_rows",
]
_METRICS += ["fit_seconds", *(f"first_fold_{n}" for n in SCORE_NAMES), "scoring_ms", "model_kb"]


def trial_table(trials: list[Trial], metric: str) -> pd.DataFrame:
    """Make a row of each trial, the best first."""
    rows = [
        {
            "trial": trial.number,
            **trial.policy.class_param,
            "sampler": trial.policy.sampler,
            "classifier": trial.policy.classifier,
            "state": trial.outcome.state,
            **{name: trial.outcome.metrics.get(name, float("nan")) for name in [*_METRICS, metric]},
            "draws": trial.policy.draws,
            "folds": len(trial.outcome.folds),
            **{name: trial.policy.known_settings.get(name) for name in MAIN_SETTINGS},
            "stage": trial.stage,
            "quick": trial.policy.is_quick,
            "proposed_by": trial.proposed_by,
            "params": trial.policy.params,
        }
        for trial in ranked(trials, metric) + [t for t in trials if not t.outcome.folds]
    ]
    whole_numbers = dict.fromkeys(["clusters", "sample_size", "bins"], "Int64")
    return pd.DataFrame(rows).astype(whole_numbers | {"epsilon": "float"})


def leaderboard(finished: FinishedTrials, selection: Selection) -> pd.DataFrame:
    """List the best single trial, the other finalists by their final score, and then the rest."""
    table = trial_table(finished.trials, finished.metric)
    final = {number: fmean(scores) for number, scores in selection.scores.items()}
    after_state = list(table).index("state") + 1
    table.insert(after_state, "final_score", table["trial"].map(final))
    table.insert(after_state + 1, "log_loss", table["trial"].map(selection.log_losses))
    weights = {trial.number: weight for trial, weight in selection.members.get("blend", [])}
    table.insert(after_state + 2, "blend_weight", table["trial"].map(weights))
    if "class" in table:  # only the scores of one class compare
        return table.sort_values("class", kind="stable", ignore_index=True)
    order = table["final_score"].mask(table["trial"] == selection.single.number, float("inf"))
    return table.loc[order.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
