"""`predict`: score a file, a batch at a time, in the order of its rows."""

from collections.abc import Iterator

import pandas as pd

from rarelab.columns.names import find_columns
from rarelab.errors import InputError, listing
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling.executors import usable_cores
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.scoring.scorer import TableScorer
from rarelab.settings import PredictSettings
from rarelab.sources.source import Source
from rarelab.sources.write import check_format, write_table
from rarelab.tracking import outputs, store
from rarelab.tracking.loading import load_model


@store.session()
def run(settings: PredictSettings, screen: Screen, start: Start) -> None:
    check_format(settings.output)
    outputs.check_outputs(settings)
    table = NewTable(
        settings.data, settings.history, settings.cold_start, settings, settings.date_format
    )
    opened = open_rows(
        table, [load_model(settings.model).model], screen.row_progress, keeps_blank_rows=True
    )
    (model,), kept = opened.models, _kept(opened.source, settings.keep)
    scorer = TableScorer(Predictor(model, usable_cores(None)), settings.data)
    rows, flagged, faults = 0, 0, list[str]()

    def batches() -> Iterator[pd.DataFrame]:
        nonlocal rows, flagged, faults
        for batch in opened.source.batches():
            scores = scorer.predictor.outputs(
                scorer.score(batch), settings.threshold, settings.reasons
            )
            rows += len(batch)
            flagged += (scores["prediction"] == model.positive).sum()
            if clashing := set(scores.columns) & set(kept):
                raise InputError(
                    f"--keep {listing(clashing)} would clash with the output. Rename it."
                )
            yield pd.concat([batch[kept], scores], axis=1)
        faults = scorer.finish()  # before the output takes its place

    write_table(settings.output, batches())
    rule = _rule(model, settings.threshold)
    screen.say(
        f"Wrote {rows:,} rows to {settings.output}: {flagged:,} are predicted positive {rule}."
    )
    for fault in faults:
        screen.warn(fault)
    screen.alarm(opened.notices)


def _rule(model: Model, threshold: float | None) -> str:
    if threshold is None and model.costs:
        return "by their own costs"
    return f"at a threshold of {model.threshold if threshold is None else threshold:.3g}"


def _kept(source: Source, keep: list[str]) -> list[str]:
    """Find the columns to copy. `all` means the file's own, but history columns can be named."""
    if not keep:
        return []
    if keep == ["all"] and "all" not in source.columns:
        return source.columns
    return find_columns(keep, list(source.head.columns), "--keep")
