"""Checking and scoring the batches of one table with one model."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from rarelab.columns.labels import explained_units
from rarelab.runtime.input_check import InputCheck
from rarelab.runtime.predictor import Predictor, ScoredRows
from rarelab.sources.refusals import explained_refusals


class TableScorer:
    """Whatever the model refuses becomes an `InputError` that names the `table`."""

    def __init__(self, predictor: Predictor, table: str) -> None:
        self.predictor, self.check = predictor, InputCheck(predictor.model)
        self._table = table

    def score(self, batch: pd.DataFrame) -> ScoredRows:
        with explained_units(batch), explained_refusals(self._table, batch):
            return self.predictor.score(batch, self.check)

    def read(self, batch: pd.DataFrame) -> None:
        """Check rows without scoring them."""
        with explained_refusals(self._table, batch):
            self.check.add(self.predictor.encode(batch), batch)

    def finish(self, importances: Callable[[], np.ndarray] | None = None) -> list[str]:
        """Refuse the table if its scores would be wrong. Returns what is only suspect about it."""
        with explained_refusals(self._table, pd.DataFrame()):
            self.check.refuse_empty_columns(importances)
        return self.check.faults()
