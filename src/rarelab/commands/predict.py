"""`predict`: score a file, a batch at a time, in the order of its rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rarelab.columns.names import find_columns
from rarelab.errors import InputError, listing
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling.executors import usable_cores
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.scoring.ranks import DailyQueues, Ranks
from rarelab.scoring.scorer import TableScorer
from rarelab.settings import PredictSettings
from rarelab.sources.source import Source
from rarelab.sources.tidy import is_blank_row
from rarelab.sources.write import check_format, write_table
from rarelab.spill import FrameSpill
from rarelab.tracking import outputs, store
from rarelab.tracking.loading import load_model
from rarelab.wording import percent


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
    queues = DailyQueues(model, settings.date_format) if settings.top_k else None
    ranks = Ranks(opened.source.estimated_rows, queues) if queues or settings.alert_rate else None
    rows, flagged, faults = 0, 0, list[str]()

    def scored() -> Iterator[pd.DataFrame]:
        for number, batch in enumerate(opened.source.batches()):
            scores = scorer.predictor.outputs(
                scorer.score(batch), settings.threshold, settings.reasons
            )
            if clashing := {*scores.columns, *(["rank"] if ranks else [])} & set(kept):
                raise InputError(
                    f"--keep {listing(clashing)} would clash with the output. Rename it."
                )
            if ranks:
                is_filled = ~is_blank_row(batch[opened.source.columns])
                ranks.add(number, batch[is_filled], scores["probability"].to_numpy()[is_filled])
            yield pd.concat([batch[kept], scores], axis=1)
        faults.extend(scorer.finish())  # before the output takes its place

    def counted_batches() -> Iterator[pd.DataFrame]:
        nonlocal rows, flagged
        for batch in _flagged_by_rank(scored(), ranks, model, settings) if ranks else scored():
            rows += len(batch)
            flagged += (batch["prediction"] == model.positive).sum()
            yield batch

    write_table(settings.output, counted_batches())
    rule = _rule(model, settings, queues)
    screen.say(
        f"Wrote {rows:,} rows to {settings.output}: {flagged:,} are predicted positive {rule}."
    )
    for fault in faults:
        screen.warn(fault)
    screen.alarm(opened.notices)


def _flagged_by_rank(
    batches: Iterator[pd.DataFrame], ranks: Ranks, model: Model, settings: PredictSettings
) -> Iterator[pd.DataFrame]:
    """Hold the batches back until all are ranked, and then predict by each row's rank."""
    waiting = FrameSpill()
    numbers = [waiting.add(batch) for batch in batches]
    ranks.finish()
    places = settings.top_k or max(round((settings.alert_rate or 0) * ranks.count), 1)
    for number in numbers:
        batch = waiting.read(number)
        rank = ranks.of_batch(number, batch.index)
        batch["prediction"] = np.array(model.labels)[(rank <= places).to_numpy(int, na_value=0)]
        batch.insert(list(batch).index("prediction") + 1, "rank", rank)
        yield batch


def _rule(model: Model, settings: PredictSettings, queues: DailyQueues | None) -> str:
    ties = "Of equal scores, the one that comes first in the file is ahead"
    if queues:
        what = f"values of {queues.entity!r}" if queues.entity else "rows"
        return f"for being among their day's {settings.top_k:,} highest-scoring {what}. {ties}"
    if settings.alert_rate:
        return f"for being among the {percent(settings.alert_rate)} that score highest. {ties}"
    if (threshold := settings.threshold) is None and model.costs:
        return "by their own costs"
    return f"at a threshold of {model.threshold if threshold is None else threshold:.3g}"


def _kept(source: Source, keep: list[str]) -> list[str]:
    """Find the columns to copy. `all` means the file's own, but history columns can be named."""
    if not keep:
        return []
    if keep == ["all"] and "all" not in source.columns:
        return source.columns
    return find_columns(keep, list(source.head.columns), "--keep")
