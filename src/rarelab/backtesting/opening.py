"""Reading a log into its periods. Whatever a backtest can refuse is refused here."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.backtesting.periods import PeriodLog, Periods, span_of
from rarelab.backtesting.retraining import Retrainer
from rarelab.columns.names import has_column
from rarelab.errors import InputError, Notice, listing
from rarelab.evaluation.sampling import check_taken_as_whole
from rarelab.plan.roles import Roles, column_named, time_column
from rarelab.runtime.model import Model
from rarelab.samplers.view import evenly_spaced
from rarelab.scoring import labelled_table
from rarelab.settings import BacktestSettings, SplitSettings, ThresholdSettings
from rarelab.sources.digest import RowsDigest
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source
from rarelab.training.decision import check_rule
from rarelab.training.folds import Kinds

_TIMES_A_BATCH = 200


@dataclass(frozen=True)
class OpenLog:
    """A log by its `name`, and the `model` as it reads that log."""

    name: str
    log: PeriodLog
    model: Model
    retrainer: Retrainer
    notices: list[Notice]
    digest: RowsDigest


def open_log(
    given: BacktestSettings, model: Model, rule: ThresholdSettings, kinds: Kinds, passes: Passes
) -> OpenLog:
    """Add the history columns to the whole log, once, and sort its labelled rows into periods."""
    labelled_table.require_time(model.settings, "A backtest needs each row's time")
    check_rule(given, [str(label) for label in model.labels])
    settings = labelled_table.settings_for_new_rows(given, model.settings)
    _check_periods(
        source := open_source(given.data_location, settings), model, settings, given.every
    )
    table = labelled_table.open_labelled(given, [model], passes, False, source)
    (model,), labelled = table.models, table.labelled
    if not table.reader.labels:
        raise InputError(
            f"{source.name} has no labels, so no period can be scored. Give a log with labels, and "
            "if their column has another name than in training, name it with --target."
        )
    check_taken_as_whole(table)
    roles = replace(table.reader.roles, label_delay=model.settings.get("time_gap"))
    clock = roles.clock(labelled.frame)
    span = span_of(map(roles.time_cells, labelled.source.batches()), clock)
    if (periods := Periods.of(roles, clock, span, given.every)).count < 2:
        raise InputError(
            f"A period of {given.every} is as long as the labelled rows of {given.data_location} "
            f"or longer: they cover {periods.covered}. Give a shorter --every, or a longer log."
        )
    log = PeriodLog(labelled.source, roles, periods, passes.progress)
    without_fits = replace(model, members=[replace(member, fits=[]) for member in model.members])
    reader = replace(table.reader, roles=roles)
    retrainer = Retrainer(without_fits, reader, kinds, rule, table.settings.seed)
    return OpenLog(source.name, log, model, retrainer, table.notices + log.notices, labelled.digest)


def _check_periods(source: Source, model: Model, settings: SplitSettings, every: str) -> None:
    """Refuse a log without times, or too many periods, before any history is computed."""
    if not has_column(name := settings.time_column, source.columns):
        raise InputError(
            f"{source.name} has no column {name!r}, which holds the model's times. It has "
            f"{listing(source.columns)}. Give a log with that column."
        )
    columns = (column_named(batch, name, "The time") for batch in source.batches())
    times = pd.concat(c.iloc[evenly_spaced(np.arange(len(c)), _TIMES_A_BATCH)] for c in columns)
    if len(sample := times.to_frame()):
        roles = Roles(time=time_column(sample, settings, labelled_table.known_columns(model)))
        clock = roles.clock(sample)
        Periods.of(roles, clock, span_of([times], clock), every)
