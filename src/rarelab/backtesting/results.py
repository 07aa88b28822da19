"""One period's scores, for each model that has scored it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rarelab.backtesting.retraining import Retrainer
from rarelab.columns.rows import Rows
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.monitoring import alert_scores, savings_and_top_k
from rarelab.evaluation.verdict import Difference

FROZEN, RETRAINED, STAND_IN = "frozen", "retrained", "stand_in"
_MEANS_OF_CLASSES = ("precision", "recall", "macro_f1")


@dataclass(frozen=True)
class Period:
    """`scores` are by model, and `difference` is the retrained model's PR-AUC less the reference's.

    It counts for the verdict if the period `is_compared`.
    """

    number: int
    ticks: range
    training_rows: int = 0
    training_positives: int = 0
    why_not_retrained: str = ""
    is_compared: bool = False
    rows: int = 0
    positives: int = 0
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    difference: Difference | None = None


def measured_period(
    period: Period,
    frame: pd.DataFrame,
    probability: dict[str, np.ndarray],
    predicted: dict[str, np.ndarray],
    costs: np.ndarray | None,
    reference: str,
    retrainer: Retrainer,
) -> Period:
    """Add a period's scores. `probability` and the `predicted` codes are by model."""
    reader = retrainer.reader
    y = reader.labels_of(frame)
    rows, bootstrap = replace(reader.table(frame, y), costs=costs), None
    any_rare = replace(rows, y=np.sign(y))
    if probability and any_rare.class_totals().all():
        bootstrap = Bootstrap.with_entities(rows, reader.roles.splitter(frame, y).units())
    scores, tested = dict[str, dict[str, float]](), dict[str, Tested]()
    for model, of_rows in probability.items():
        of_any = of_rows if of_rows.ndim == 1 else 1 - of_rows[:, 0]
        scores[model] = _scores_of_alerts(any_rare, of_any, predicted[model] > 0, retrainer)
        if bootstrap:
            tested[model] = Tested.of(bootstrap, of_rows, predicted[model])
            pr_auc, (low, high) = tested[model].scores["pr_auc"], tested[model].intervals["pr_auc"]
            scores[model] |= {"pr_auc": pr_auc, "pr_auc_low": low, "pr_auc_high": high}
            if tested[model].by_class:
                scores[model] |= {name: tested[model].scores[name] for name in _MEANS_OF_CLASSES}
    difference = None
    if bootstrap and period.is_compared and {reference, RETRAINED} <= tested.keys():
        difference = tested[RETRAINED].minus(tested[reference], bootstrap, "pr_auc")
    return replace(
        period,
        rows=len(y),
        positives=int(np.count_nonzero(y)),
        scores=scores,
        difference=difference,
    )


def _scores_of_alerts(
    rows: Rows, probability: np.ndarray, flagged: np.ndarray, retrainer: Retrainer
) -> dict[str, float]:
    scores = alert_scores(rows, True, probability, flagged)
    scores = {
        name: scores[name] for name in ("precision", "recall", "alert_rate") if name in scores
    }
    top_k = retrainer.reader.top_k
    return scores | savings_and_top_k(rows, probability, flagged, retrainer.rule, top_k)
