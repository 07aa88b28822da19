"""Registered models on new rows: their scores, their differences, and what has shifted."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rarelab.data.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation import drift, promises
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.verdict import Difference
from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.predictor import Predictor, decision_scores
from rarelab.settings import ThresholdSettings


@dataclass(frozen=True)
class Scored:
    """One model on the new rows. `tested` needs labels, and `shifts` a model with summaries."""

    label: str
    card: dict[str, Any]
    probability: np.ndarray
    flagged: np.ndarray
    tested: Tested | None
    shifts: pd.DataFrame | None
    score_shift: float | None
    seen_share: float | None
    notices: list[Notice]


@dataclass(frozen=True)
class Evaluation:
    """`differences` is each later model minus the first. `segments` is by `by`."""

    table: str
    rows: Rows
    metric: str
    models: list[Scored]
    differences: dict[str, Difference] = field(default_factory=dict)
    level: float = 0.95
    by: str | None = None
    segments: pd.DataFrame | None = None
    notices: list[Notice] = field(default_factory=list)

    @property
    def is_labelled(self) -> bool:
        return self.models[0].tested is not None


def score_model(
    label: str,
    predictor: Predictor,
    card: dict[str, Any],
    rule: ThresholdSettings,
    frame: pd.DataFrame,
    rows: Rows,
    bootstrap: Bootstrap | None,
) -> Scored:
    state, values = predictor.state, predictor.encode(frame)
    probability = predictor.probability(values)
    flagged = decision_scores(probability, predictor.costs(frame)) >= predictor.threshold
    (check := InputCheck(state)).add(values, frame)
    notices = [Notice("suspect_input", f"{label}: {fault}") for fault in check.faults()]
    tested = Tested.of(bootstrap, probability, flagged) if bootstrap else None
    if tested:
        notices += promises.rule_notices(rows, tested, rule, f"For {label}, these rows")
    if not state.get("profile"):
        message = (
            f"{label} was stored without summaries of its training rows, so its shift cannot be "
            "measured, nor whether it learnt from these rows. `rarelab retrain` stores them."
        )
        notices.append(Notice("no_summaries", message))
        return Scored(label, card, probability, flagged, tested, None, None, None, notices)
    if seen := drift.seen_share(state, values):
        message = (
            f"{label} learnt from about {seen:.1%} of these rows, which flatters its scores. "
            "Evaluate on rows that came after its training."
        )
        notices.append(Notice("rows_seen_in_training", message))
    shifts = drift.column_shifts(state, Rows(values, rows.y, rows.weights))
    moved = drift.score_shift(state, probability, rows.weights)
    return Scored(label, card, probability, flagged, tested, shifts, moved, seen, notices)


def unlabelled_scores(
    probability: np.ndarray, flagged: np.ndarray, weights: np.ndarray | None
) -> dict[str, float]:
    """Calibrated probabilities say what precision to expect, as long as they still hold."""
    weights = np.ones(len(flagged)) if weights is None else weights
    alerts = weights[flagged].sum()
    return {
        "alert_rate": float(alerts / weights.sum()),
        "mean_probability": float(np.average(probability, weights=weights)),
        "estimated_precision": float(weights[flagged] @ probability[flagged] / alerts)
        if alerts
        else np.nan,
    }


def by_segment(names: pd.Series, rows: Rows, models: list[Scored], metric: str) -> pd.DataFrame:
    """A segment with only one class has no ranking scores."""
    found = []
    for name, places in names.groupby(names, observed=True).indices.items():
        part, first = rows.take(places), None
        is_scored = models[0].tested is not None and 0 < part.y.sum() < len(part)
        bootstrap = Bootstrap(part, []) if is_scored else None
        for model in models:
            probability, flagged = model.probability[places], model.flagged[places]
            row: dict[str, Any] = {"segment": str(name), "model": model.label, "rows": len(part)}
            row |= unlabelled_scores(probability, flagged, part.weights)
            if model.tested:
                row |= {
                    "positives": int(part.y.sum()),
                    "rate": np.average(part.y, weights=part.weights),
                }
            if bootstrap:
                tested = Tested.of(bootstrap, probability, flagged)
                row |= tested.scores | dict(
                    zip(("low", "high"), tested.intervals[metric], strict=True)
                )
                if first:
                    gap = tested.minus(first, bootstrap, metric)
                    row |= {
                        "difference": gap.mean,
                        "difference_low": gap.low,
                        "difference_high": gap.high,
                    }
                first = first or tested
            found.append(row)
    return pd.DataFrame(found)
