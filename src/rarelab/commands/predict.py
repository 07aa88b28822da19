"""`predict`: score a file, a chunk at a time, in the order of its rows."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rarelab.columns.dates import with_date_format
from rarelab.columns.names import find_columns
from rarelab.errors import InputError, Notice, listing
from rarelab.history import coverage
from rarelab.history.reading import unless_prepared
from rarelab.history.recipe import Recipe
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling.executors import usable_cores
from rarelab.settings import PredictSettings
from rarelab.sources.opening import open_source
from rarelab.sources.refusals import explained_refusals
from rarelab.sources.source import Source
from rarelab.sources.write import check_format, write_table
from rarelab.tracking import outputs, store
from rarelab.tracking.loading import load_model


@store.session()
def run(settings: PredictSettings, screen: Screen, start: Start) -> None:
    check_format(settings.output)
    outputs.check_outputs(settings)
    has_marks = bool(settings.given().keys() & {"decimal", "thousands"})
    model = for_file(load_model(settings.model).model, settings.date_format, has_marks)
    source, notices = _reader(settings, Recipe.of_model(model.model), screen)
    kept = _kept(source, settings.keep)
    check, rows, flagged = InputCheck(model.model), 0, 0

    def chunks() -> Iterator[pd.DataFrame]:
        nonlocal rows, flagged
        for chunk in source.batches():
            with explained_refusals(settings.data, chunk):
                scores = model.score(chunk, check, settings.threshold, settings.reasons)
            rows, flagged = (
                rows + len(chunk),
                flagged + (scores["prediction"] == model.model.positive).sum(),
            )
            if clashing := set(scores.columns) & set(kept):
                raise InputError(
                    f"--keep {listing(clashing)} would clash with the output. Rename it."
                )
            yield pd.concat([chunk[kept], scores], axis=1)
        with explained_refusals(settings.data, chunk):  # before the output takes its place
            check.refuse_empty_columns()

    write_table(settings.output, chunks())
    rule = (
        "at a threshold of "
        f"{model.threshold if settings.threshold is None else settings.threshold:.3g}"
    )
    if model.model.costs and settings.threshold is None:
        rule = "by their own costs"
    screen.say(
        f"Wrote {rows:,} rows to {settings.output}: {flagged:,} are predicted positive {rule}."
    )
    for fault in check.faults():
        screen.warn(fault)
    screen.alarm(notices)


def for_file(model: Model, date_format: str | None, reader_has_marks: bool) -> Predictor:
    """Numbers that the source has rewritten must not be read by the stored marks again."""
    marks = None if reader_has_marks else model.marks
    model = replace(model, columns=with_date_format(model.columns, date_format), marks=marks)
    if recipe := Recipe.of_model(model):
        model = replace(model, history=recipe.for_file(date_format, marks).as_json())
    return Predictor(model, usable_cores(None))


def _reader(
    settings: PredictSettings, recipe: Recipe | None, screen: Screen
) -> tuple[Source, list[Notice]]:
    """Open the rows with any history columns that the model needs."""
    source = open_source(settings.data, settings, keeps_blank_rows=True)
    if not recipe:
        return source, [coverage.not_needed()] if settings.history else []
    history = open_source(settings.history, settings) if settings.history else None
    found = unless_prepared(source, recipe, history, settings.cold_start, screen.row_progress)
    return found.source, found.notices


def _kept(source: Source, keep: list[str]) -> list[str]:
    """Find the columns to copy. `all` means the file's own, but history columns can be named."""
    if not keep:
        return []
    if keep == ["all"] and "all" not in source.columns:
        return source.columns
    return find_columns(keep, list(source.head.columns), "--keep")
