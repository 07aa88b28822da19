"""`predict`: score a file, a chunk at a time, in the order of its rows."""

from collections.abc import Iterator

import pandas as pd

from rarelab.data.dates import with_date_format
from rarelab.data.names import find_columns
from rarelab.errors import InputError, listing
from rarelab.io.read import Reader
from rarelab.io.refusals import explained_refusals
from rarelab.io.write import check_format, write_table
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling.executors import usable_cores
from rarelab.settings import PredictSettings
from rarelab.tracking import outputs, store
from rarelab.tracking.loading import load_predictor


@store.session()
def run(settings: PredictSettings, screen: Screen, start: Start) -> None:
    check_format(settings.output)
    outputs.check_outputs(settings)
    has_marks = bool(settings.given().keys() & {"decimal", "thousands"})
    model = for_file(load_predictor(settings.model)[0], settings.date_format, has_marks)
    check, rows, flagged = InputCheck(model.state), 0, 0

    def chunks() -> Iterator[pd.DataFrame]:
        nonlocal rows, flagged
        for chunk in Reader(settings.data, settings, keeps_blank_rows=True).batches():
            with explained_refusals(settings.data, chunk):
                scores = model.score(chunk, check, settings.threshold, settings.reasons)
            rows, flagged = (
                rows + len(chunk),
                flagged + (scores["prediction"] == model.state["labels"][1]).sum(),
            )
            yield pd.concat([chunk[_kept(chunk, scores, settings.keep)], scores], axis=1)

    write_table(settings.output, chunks())
    rule = (
        "at a threshold of "
        f"{model.threshold if settings.threshold is None else settings.threshold:.3g}"
    )
    if model.state.get("costs") and settings.threshold is None:
        rule = "by their own costs"
    screen.say(
        f"Wrote {rows:,} rows to {settings.output}: {flagged:,} are predicted positive {rule}."
    )
    for fault in check.faults():
        screen.warn(fault)


def for_file(model: Predictor, date_format: str | None, reader_has_marks: bool) -> Predictor:
    """Numbers that the reader has rewritten must not be read by the stored marks again."""
    changes = {"columns": with_date_format(model.state["columns"], date_format)}
    return Predictor(
        model.state | changes | ({"marks": None} if reader_has_marks else {}), usable_cores(None)
    )


def _kept(chunk: pd.DataFrame, scores: pd.DataFrame, keep: list[str]) -> list[str]:
    columns = list(chunk.columns)
    kept = (
        columns
        if keep == ["all"] and "all" not in columns
        else find_columns(keep, columns, "--keep")
    )
    if clashing := set(scores.columns) & set(kept):
        raise InputError(f"--keep {listing(clashing)} would clash with the output. Rename it.")
    return kept
