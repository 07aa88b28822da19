"""The backtest from end to end. It writes nothing and prints nothing."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from rarelab.backtesting.known_rows import KnownRows
from rarelab.backtesting.opening import OpenLog
from rarelab.backtesting.results import FROZEN, RETRAINED, STAND_IN, Period, measured_period
from rarelab.backtesting.retraining import retrain
from rarelab.errors import InputError
from rarelab.evaluation import seen_rows
from rarelab.runtime.events import event_keys
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.recipe import Recipe
from rarelab.runtime.spellings import NO_TIME
from rarelab.scheduling.executors.base import Executor, in_order
from rarelab.scheduling.tasks import Failure
from rarelab.scoring.bulk_scoring import for_bulk_scoring
from rarelab.scoring.scorer import TableScorer

_BEFORE_STAND_IN = 1 / 3  # the share of the periods that a stand-in learns from

Models = dict[str, Model]


@dataclass(frozen=True)
class Replayed:
    """`reference` is what retraining is compared with. `faults` are about the log's cells."""

    periods: list[Period]
    reference: str
    faults: list[str]


@dataclass(frozen=True)
class _Scores:
    """Some of a period's rows, with the columns that say whose they are, and each model's scores.

    `suspect_cells` is what the frozen model has counted in them.
    """

    frame: pd.DataFrame
    probability: dict[str, np.ndarray]
    predicted: dict[str, np.ndarray]
    costs: np.ndarray | None
    suspect_cells: np.ndarray | None


def replay(opened: OpenLog, executor: Executor, on_period: Callable[[int], None]) -> Replayed:
    """Score each period with the model as it is, and with its policies retrained before it.

    If the model has learnt from nearly all of the log, an early retrained one stands in for it.
    """
    log, reader, learnt_until = opened.log, opened.retrainer.reader, _learnt_until(opened)
    numbers = range(log.periods.count)
    unseen = [number for number in numbers if log.first_time(number) > learnt_until]
    # Retraining can make a difference only once there are newer labels to learn from.
    compared = [number for number in unseen if log.last_known_time(number) > learnt_until]
    reference = FROZEN if compared else STAND_IN

    roles = [str(reader.target), *reader.roles.reserved, *reader.roles.entities]
    jobs = (
        (period, (models, frame, list(dict.fromkeys(roles)), opened.name))
        for period, models in _with_models(opened, executor, unseen, compared)
        for frame in log.rows_in(period.number)
    )
    periods = [Period(number, log.periods.ticks(number)) for number in numbers]
    checked = TableScorer(Predictor(opened.model), opened.name)
    for period, results in groupby(in_order(executor, _score, jobs), lambda result: result[0]):
        parts = [scores for _, scores in results]
        costs = [part.costs for part in parts if part.costs is not None]
        periods[period.number] = measured_period(
            period,
            frame=pd.concat(part.frame for part in parts),
            probability=_joined([part.probability for part in parts]),
            predicted=_joined([part.predicted for part in parts]),
            costs=np.vstack(costs) if costs else None,
            reference=reference,
            retrainer=opened.retrainer,
        )
        for part in parts:
            if part.suspect_cells is not None:
                checked.check.add_counts(part.suspect_cells)
        on_period(period.number)
    return Replayed(periods, reference, checked.finish())


def _joined(parts: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {model: np.concatenate([part[model] for part in parts]) for model in parts[0]}


def _with_models(
    opened: OpenLog, executor: Executor, unseen: list[int], compared: list[int]
) -> Iterator[tuple[Period, Models]]:
    """Yield each period that has rows, with the models that are to score it."""
    stand_in: Models = {}
    for period, retrained in in_order(executor, retrain, _training_jobs(opened)):
        period = replace(period, is_compared=period.number in compared or bool(stand_in))
        models = {FROZEN: opened.model} if period.number in unseen else {}
        if isinstance(retrained, Failure):
            yield replace(period, why_not_retrained=retrained.reason), models | stand_in
            continue
        is_due = period.number >= _BEFORE_STAND_IN * opened.log.periods.count
        if is_due and not (compared or stand_in):
            stand_in = {STAND_IN: retrained}
        yield period, models | stand_in | {RETRAINED: retrained}


def _training_jobs(opened: OpenLog) -> Iterator[tuple[Period, tuple[Any, ...]]]:
    """Yield each period that has rows, with the rows that are known when it begins."""
    log, retrainer = opened.log, opened.retrainer
    known = KnownRows(Predictor(opened.model), retrainer.seed)
    for number in range(log.periods.count):
        for frame in log.newly_known_in(number):
            known.add(frame, retrainer.reader.labels_of(frame))
        if log.first_time(number) != NO_TIME:
            counts = known.rows.counts.tolist() if known.rows else [0, 0]
            period = Period(number, log.periods.ticks(number), sum(counts), sum(counts[1:]))
            # Another thread pickles the job, while this one goes on with the rows.
            yield period, (retrainer, deepcopy(known.rows))


def _score(_: object, models: Models, frame: pd.DataFrame, roles: list[str], name: str) -> _Scores:
    probability, predicted, costs, suspect_cells = {}, {}, None, None
    for key, model in models.items():
        scored = (scorer := TableScorer(for_bulk_scoring(model), name)).score(frame)
        probability[key] = scored.probability if scored.by_class is None else scored.by_class
        predicted[key], costs = scored.predicted, scored.costs
        if key == FROZEN:
            suspect_cells = scorer.check.counts()
    return _Scores(frame[roles], probability, predicted, costs, suspect_cells)


def _learnt_until(opened: OpenLog) -> int:
    """Return the time of the newest row that the model has learnt from.

    A model whose card does not say so is asked, period by period, whether it knows the rows.
    """
    model, log, reader = opened.model, opened.log, opened.retrainer.reader
    if model.card.learnt_until is not None:
        # A time in days is no exact number of ticks.
        return (
            round(model.card.learnt_until * (clock := log.periods.clock).unit) + 2 * clock.has_dates
        )
    if not model.profile or model.profile.hashes.cover_history:
        raise InputError(
            f"This model cannot tell which rows of {opened.name} it has learnt from. Run `rarelab "
            "retrain` on its training rows, and backtest that version."
        )
    predictor, recipe = Predictor(model), Recipe.of_model(model)
    for number in reversed(range(log.periods.count)):
        for frame in log.rows_in(number):
            rows = reader.batch(frame, reader.labels_of(frame))
            keys = event_keys(frame, recipe) if recipe else None
            rows = replace(rows, values=predictor.encode(frame), event_keys=keys)
            if seen_rows.seen_share(model.columns, model.profile.hashes, rows):
                return log.periods.ticks(number)[-1]
    return NO_TIME
