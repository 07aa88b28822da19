"""The rows whose labels are known so far. Once they are many, a weighted sample stands for them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.hashes import row_draws
from rarelab.columns.inclusion import Inclusion, class_sizes
from rarelab.columns.rows import Rows
from rarelab.plan.reducing.importance import ImportanceRule, odds_of_error
from rarelab.plan.reducing.pilot import Pilot, rows_for_pilot
from rarelab.runtime.predictor import Predictor
from rarelab.sources.limits import rows_to_keep

# Chosen by how hard they are, more rows than these add next to nothing, and every period pays.
_MOST_ROWS = 50_000


@dataclass(frozen=True)
class TrainingSet:
    """Raw rows with their labels. `counts` has the rows of each class that they stand for."""

    frame: pd.DataFrame
    y: np.ndarray
    inclusion: Inclusion | None
    counts: np.ndarray


class KnownRows:
    """Reduces a growing table as a long one is reduced. No later row has a part in that.

    `predictor` only serves to encode the rows for the pilot.
    """

    def __init__(self, predictor: Predictor, seed: int) -> None:
        self._predictor, self._seed = predictor, seed
        self.rows: TrainingSet | None = None

    def add(self, frame: pd.DataFrame, y: np.ndarray) -> None:
        counts, inclusion = np.bincount(y, minlength=len(self._predictor.model.labels)), None
        if earlier := self.rows:
            frame, y = pd.concat([earlier.frame, frame]), np.append(earlier.y, y)
            counts, inclusion = earlier.counts + counts, earlier.inclusion
        self.rows = TrainingSet(frame, y, None, counts)
        if counts.sum() > (most := min(_MOST_ROWS, rows_to_keep(frame.shape[1]))):
            self.rows = self._reduced(self.rows, inclusion, class_sizes(counts, most))

    def _reduced(
        self, rows: TrainingSet, first: Inclusion | None, sizes: np.ndarray
    ) -> TrainingSet:
        """Thin the rows to these sizes. The `first` of them have been through that before."""
        first = first or Inclusion(*np.empty((3, 0)))
        new, total = np.arange(len(first.chances), len(rows.y)), rows.counts.sum()
        y, odds = rows.y[new], self._odds_of_error(rows, new)
        wanted = np.bincount(y, minlength=len(sizes)) * sizes / rows.counts.clip(1)
        rule = ImportanceRule.for_sizes(wanted, y, odds, np.ones(len(y)))
        chances = np.append(first.chances, rule(y, odds))
        # By the order of arrival, because rows' numbers change when later rows come in between.
        arrivals = pd.RangeIndex(total - len(new), total)
        draws = np.append(first.draws, row_draws(arrivals, self._seed, "backtest"))
        drawn = np.flatnonzero(draws < chances)
        inclusion = Inclusion.of(chances[drawn], draws[drawn], rows.y[drawn], rows.counts)
        places, inclusion = inclusion.thinned(rows.y[drawn], sizes)
        kept = drawn[places]
        return TrainingSet(rows.frame.take(kept), rows.y[kept], inclusion, rows.counts)

    def _odds_of_error(self, rows: TrainingSet, new: np.ndarray) -> np.ndarray:
        """Rate the new rows by a pilot that learns from them, and from all of the rare classes."""
        commonest = np.argsort(rows.counts, kind="stable")[-1]
        among = np.union1d(np.flatnonzero(rows.y != commonest), new)
        encoded = Rows(self._predictor.encode(rows.frame.take(among)), rows.y[among])
        if encoded.shape().minority < 2:
            return np.ones(len(new))
        fitted = encoded.take(rows_for_pilot(encoded.y, np.arange(len(among))))
        pilot = Pilot.fit(fitted, self._predictor.model.columns, self._seed)
        return odds_of_error(rows.y[new], pilot(encoded.values[-len(new) :]), None)
