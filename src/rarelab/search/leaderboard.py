"""The trials as a table."""

from statistics import fmean

import pandas as pd

from rarelab.evaluation.candidates import SCORE_NAMES
from rarelab.measures.curve import SCORES
from rarelab.search.selection import Selection
from rarelab.search.trial import History, Trial, ranked

_METRICS = [
    *SCORES,
    "f1_at_half",
    "brier",
    "kl",
    "entropy",
    "entropy_gap",
    "train_rows",
    "fit_seconds",
    *(f"first_fold_{name}" for name in SCORE_NAMES),
    "scoring_ms",
    "model_kb",
]


def trial_table(trials: list[Trial], metric: str) -> pd.DataFrame:
    """Best first."""
    rows = [
        {
            "trial": trial.number,
            "sampler": trial.policy.sampler,
            "classifier": trial.policy.classifier,
            "state": trial.outcome.state,
            **{name: trial.outcome.metrics.get(name, float("nan")) for name in [*_METRICS, metric]},
            "folds": len(trial.outcome.folds),
            "params": trial.policy.params,
        }
        for trial in ranked(trials, metric) + [t for t in trials if not t.outcome.folds]
    ]
    return pd.DataFrame(rows)


def leaderboard(history: History, selection: Selection) -> pd.DataFrame:
    """The winner, the other finalists by `final_score` (fresh folds included), then the rest."""
    table = trial_table(history.trials, history.metric)
    final = {number: fmean(scores) for number, scores in selection.scores.items()}
    table.insert(4, "final_score", table["trial"].map(final))
    table.insert(5, "log_loss", table["trial"].map(selection.log_losses))
    order = table["final_score"].mask(table["trial"] == selection.winner.number, float("inf"))
    return table.loc[order.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
