"""A model's outputs for each row of a table, with the columns that are kept beside them."""

from collections.abc import Iterator

import pandas as pd

from rarelab.columns.names import find_columns
from rarelab.errors import InputError, listing
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.scoring.ranks import DailyQueues, Ranks
from rarelab.scoring.scorer import TableScorer
from rarelab.settings import ScoreSettings
from rarelab.sources.passes import Progress, silent
from rarelab.sources.source import Source
from rarelab.sources.tidy import is_blank_row
from rarelab.spill import FrameSpill
from rarelab.wording import percent


class Predictions:
    """`rows`, `flagged` and `faults` are known once all `batches` have been taken."""

    def __init__(
        self, model: Model, settings: ScoreSettings, threads: int, progress: Progress = silent
    ) -> None:
        opened = open_rows(
            NewTable.of(settings, settings), [model], progress, keeps_blank_rows=True
        )
        (self._model,), self._source, self._settings = opened.models, opened.source, settings
        self._scorer = TableScorer(Predictor(self._model, threads), self._source.name)
        self._kept = _kept(self._source, settings.keep)
        self._queues = DailyQueues(self._model, settings.date_format) if settings.top_k else None
        self.notices, self.uuids = opened.notices, self._source.uuids
        self.rows, self.flagged, self.faults = 0, 0, list[str]()

    def batches(self, needs_key: bool = False) -> Iterator[pd.DataFrame]:
        """Yield the outputs. If it `needs_key` and no column is kept, `row` numbers the rows."""
        ranks = None
        if self._queues or self._settings.alert_rate:
            ranks = Ranks(self._source.estimated_rows, self._queues)
        batches = self._scored(ranks)
        for batch in self._flagged_by_rank(batches, ranks) if ranks else batches:
            self.rows += len(batch)
            self.flagged += (batch["prediction"] != self._model.labels[0]).sum()
            yield batch.reset_index(names="row") if needs_key and not self._kept else batch

    def _scored(self, ranks: Ranks | None) -> Iterator[pd.DataFrame]:
        scorer, settings = self._scorer, self._settings
        for number, batch in enumerate(self._source.batches()):
            # Until it has its rank, each row is flagged, and so has the class that it would get.
            scored, threshold = scorer.score(batch), 0 if ranks else settings.threshold
            scores = scorer.predictor.outputs(scored, threshold, settings.reasons)
            if clashing := {*scores.columns, *(["rank"] if ranks else [])} & set(self._kept):
                raise InputError(
                    f"--keep {listing(clashing)} would clash with the output. Rename it."
                )
            if ranks:
                is_filled = ~is_blank_row(batch[self._source.columns])
                ranks.add(number, batch[is_filled], scored.probability[is_filled])
            yield pd.concat([batch[self._kept], scores], axis=1)
        self.faults += scorer.finish()  # before the output takes its place

    def _flagged_by_rank(
        self, batches: Iterator[pd.DataFrame], ranks: Ranks
    ) -> Iterator[pd.DataFrame]:
        """Hold the batches back until all are ranked, and then predict by each row's rank."""
        waiting, settings, negative = FrameSpill(), self._settings, self._model.labels[0]
        numbers = [waiting.add(batch) for batch in batches]
        ranks.finish()
        places = settings.top_k or max(round((settings.alert_rate or 0) * ranks.count), 1)
        for number in numbers:
            batch = waiting.read(number)
            rank = ranks.of_batch(number, batch.index)
            is_flagged = (rank <= places).to_numpy(bool, na_value=False)
            batch["prediction"] = batch["prediction"].where(is_flagged, negative)
            batch.insert(list(batch).index("prediction") + 1, "rank", rank)
            yield batch

    @property
    def rule(self) -> str:
        """Say by what a row is predicted positive."""
        model, settings, queues = self._model, self._settings, self._queues
        ties = "Of equal scores, the one that comes first in the file is ahead"
        if queues:
            what = f"values of {queues.entity!r}" if queues.entity else "rows"
            return f"for being among their day's {settings.top_k:,} highest-scoring {what}. {ties}"
        if settings.alert_rate:
            return f"for being among the {percent(settings.alert_rate)} that score highest. {ties}"
        threshold = model.one_threshold if settings.threshold is None else settings.threshold
        if threshold is None:
            return "by their own costs" if model.costs else f"for the {model.card.rule}"
        return f"at a threshold of {threshold:.3g}"


def _kept(source: Source, keep: list[str]) -> list[str]:
    """Find the columns to copy. `all` means the file's own, but history columns can be named."""
    if not keep:
        return list(source.primary_key)
    if keep == ["all"] and "all" not in source.columns:
        return source.columns
    return find_columns(keep, list(source.head.columns), "--keep")
