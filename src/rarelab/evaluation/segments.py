"""Each model's scores within each segment of the new rows, or of a search's test rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rarelab.columns.rows import Rows
from rarelab.evaluation.alarms import Estimate
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.intervals import Bootstrap, Tested
from rarelab.evaluation.monitoring import Evaluation, Scored, alert_scores
from rarelab.measures.curve import measure

_RISK = 0.05  # that any segment is called weaker by chance alone


def by_segment(
    names: pd.Series, rows: Rows, is_labelled: bool, models: list[Scored], metric: str
) -> pd.DataFrame:
    """Make a row of each segment and model. A segment of one class has no ranking scores."""
    records, by_name = [], names.groupby(names, observed=True).indices
    rows = rows.without_values()
    rows = replace(rows, y=np.sign(rows.y))  # of several classes, any rare one is positive
    for name, places in by_name.items():
        part, first = rows.take(places), None
        other_places = np.delete(np.arange(len(rows)), places)
        others = rows.take(other_places)
        if part.weights is not None and not part.weights.any():
            continue  # its rows count for nothing
        # One group, as with --by the group's own column, leaves only its rows to resample.
        units = [part.groups] if part.groups is not None and np.ptp(part.groups) else []
        bootstrap = Bootstrap(part, units) if part.class_totals().all() else None
        for model in models:
            probability, flagged = model.probability[places], model.flagged[places]
            row: dict[str, Any] = {
                "segment": str(name),
                "model": model.label,
                "rows": part.table_rows,
            }
            row |= {"estimated_precision": np.nan, "weaker": False}
            row |= alert_scores(part, is_labelled, probability, flagged)
            if not model.is_calibrated:
                row["estimated_precision"] = np.nan
            row["alert_rate_low"], row["alert_rate_high"] = _share_interval(part, flagged)
            if is_labelled:
                row["positives"] = int(part.table_counts()[1])
                row["rate"] = np.average(part.y, weights=part.weights)
            if bootstrap:
                tested = Tested.of(bootstrap, probability, flagged)
                row |= tested.scores
                row["low"], row["high"] = tested.intervals[metric]
                if bootstrap.has_enough_positives and others.class_totals().all():
                    row["elsewhere"] = _score(model, others, other_places, metric)
                    here = Estimate(row[metric], part.y.sum(), tested.intervals[metric])
                    elsewhere = Estimate(row["elsewhere"], others.y.sum())
                    row["weaker"] = here.is_below(elsewhere, _RISK / len(by_name))
                if first:
                    row |= tested.minus(first, bootstrap, metric).as_metrics()
                first = first or tested
            records.append(row)
    return pd.DataFrame(records)


def _score(model: Scored, rows: Rows, places: np.ndarray, metric: str) -> float:
    scores = model.flagged if metric == "f1" else model.probability
    return measure(rows.y, scores[places], 0.5, rows.weights)[metric]


def of_test_rows(model: FinalModel, test: Rows, by: str, metric: str) -> Evaluation:
    """Score a search's winner in each segment of its own test rows."""
    tested, card = model.test, model.predictor.model.card
    scored = Scored("winner", card, tested.probability, tested.flagged, tested.scores, tested, [])
    table = by_segment(pd.Series(test.segments), test, True, [scored], metric)
    test = replace(test, y=np.sign(test.y))
    return Evaluation("the test rows", test, True, metric, [scored], by=by, segments=table)


def weakest(segments: pd.DataFrame, label: str) -> pd.Series | None:
    """Find the segment whose score is most surely low, among those detectably below the others."""
    weaker = segments[(segments["model"] == label) & segments["weaker"]]
    return weaker.sort_values("high").iloc[0] if len(weaker) else None


def most_flagged(segments: pd.DataFrame, label: str) -> pd.Series | None:
    """Find a model's segment whose alert rate is most surely high, if there are several."""
    of_model = segments[segments["model"] == label]
    if len(of_model) < 2 or not of_model["alert_rate"].any():
        return None
    return of_model.sort_values("alert_rate_low").iloc[-1]


def _share_interval(rows: Rows, flagged: np.ndarray) -> tuple[float, float]:
    """Return Wilson's 95% interval for the share of rows that are flagged."""
    count = round(effective_rows(flagged, rows))
    hits = round(count * np.average(flagged, weights=rows.weights))
    low, high = stats.binomtest(hits, count).proportion_ci(method="wilson")
    return float(low), float(high)
