"""Reading a table's labelled rows, apart from the newest, whose labels have not all arrived."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from rarelab.columns.labels import Key, LabelCounts, explained_units, is_blank
from rarelab.errors import Notice
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.roles import column_named
from rarelab.runtime.clock import Clock, times_or_nan
from rarelab.runtime.columns import Column
from rarelab.sources.digest import RowsDigest
from rarelab.sources.passes import Passes
from rarelab.sources.source import FilteredSource, ReadSource, Source
from rarelab.wording import counted

_MOST_NEWEST_ROWS = 100_000  # that are held in order to see whether they are the blank ones


@dataclass(frozen=True)
class Unlabelled:
    """The `rows` from the first without a label on, of which so many are `blank`.

    The others are set aside too: the labels that arrive first are mostly positives, or the easy
    cases. Rows are ordered by their `time`, or else by their numbers times a `direction`.
    """

    time: Column | None
    direction: int = 1
    since: float = np.inf
    rows: int = 0
    blank: int = 0

    def times(self, batch: pd.DataFrame) -> np.ndarray:
        if not self.time:
            return self.direction * batch.index.to_numpy(float)
        cells = column_named(batch, self.time["name"], "--time-column")
        return np.nan_to_num(times_or_nan(cells, self.time), nan=-np.inf)

    def divide(self, source: Source) -> tuple[Source, Source]:
        """Return the rows before these, and these."""
        earlier, newest = (partial(self._is_on_side, side) for side in (False, True))
        return FilteredSource(source, earlier), FilteredSource(source, newest)

    def _is_on_side(self, is_newest: bool, batch: pd.DataFrame) -> np.ndarray:
        return (self.times(batch) >= self.since) == is_newest


@dataclass(frozen=True)
class Labelled:
    """A `source` of labelled rows, with those in `frame`, or a long table's `survey`.

    `newest` has the rows that were set aside as `unlabelled`.
    """

    source: Source
    frame: pd.DataFrame
    survey: Survey | None
    counts: LabelCounts
    unlabelled: Unlabelled | None = None
    newest: Source | None = None
    digest: RowsDigest = RowsDigest()  # of all rows, if it was asked for

    @classmethod
    def read(
        cls,
        source: Source,
        target: str | None,
        positive: str | None,
        seed: int,
        passes: Passes | None,
        digests: bool = False,
    ) -> "Labelled":
        """Read a table, or survey a long one. Without `passes`, any table is read whole."""
        if (frame := source.if_short() if passes else source.whole()) is None:
            assert passes
            survey = Survey.of(source, target, positive, seed, passes, digests)
            return cls(source, survey.frame, survey, survey.labels, digest=survey.digest)
        counts = LabelCounts.of(frame[target]) if target else LabelCounts("")
        digest = RowsDigest.of(frame[source.columns if digests else []])
        return cls(
            ReadSource(frame, source.name, source.is_typed), frame, None, counts, digest=digest
        )

    def without_newest(
        self,
        time: Column | None,
        positive: str | None,
        seed: int,
        passes: Passes | None,
        classes: frozenset[Key] = frozenset(),
    ) -> "Labelled":
        """Set the newest rows aside if they lack labels, and refuse blanks that lie elsewhere.

        `classes` are the labels that a model knows.
        """
        counts = self.counts
        if counts.blank(classes) in (0, counts.rows):
            return self
        unlabelled, are_newest = self._find_unlabelled(time, classes)
        if are_newest:
            source, newest = unlabelled.divide(self.source)
            earlier = Labelled.read(source, counts.name, positive, seed, passes)
            # Labels that go on long after the first blank are not just late.
            has_most = 2 * earlier.counts.rows >= counts.rows - unlabelled.blank
            # A column of positives and blanks has the blanks for its negatives.
            if has_most and (classes or len(earlier.counts.counts) > 1):
                unlabelled = replace(unlabelled, rows=counts.rows - earlier.counts.rows)
                return replace(earlier, unlabelled=unlabelled, newest=newest, digest=self.digest)
        by_time = " If they are the newest rows, sort the file by time. Or give --time-column."
        with explained_units(self.frame):
            raise counts.blank_error(classes, "" if time else by_time)

    def _find_unlabelled(
        self, time: Column | None, classes: frozenset[Key]
    ) -> tuple[Unlabelled, bool]:
        """Find the first blank, and tell whether most of the newest rows are blank too."""
        target, words = self.counts.name, self.counts.blank_words(classes)
        # One blank below the header is more often a row of units than the newest row.
        is_newest_first = not time and is_blank(self.source.head[target], words)[:2].all()
        order = Unlabelled(time, -1 if is_newest_first else 1, blank=self.counts.blank(classes))
        since, times, blanks = np.inf, np.empty(0), np.empty(0, dtype=bool)
        for batch in self.source.batches():
            batch_times, batch_blanks = order.times(batch), is_blank(batch[target], words)
            since = min(since, batch_times[batch_blanks].min(initial=np.inf))
            times, blanks = np.append(times, batch_times), np.append(blanks, batch_blanks)
            newest = np.lexsort((blanks, times))[-min(order.blank, _MOST_NEWEST_ROWS) :]
            times, blanks = times[newest], blanks[newest]
        return replace(order, since=float(since)), bool(blanks.mean() >= 0.5)

    @property
    def notices(self) -> list[Notice]:
        if not (unlabelled := self.unlabelled):
            return []
        which = f"The {'last' if unlabelled.direction > 0 else 'first'} {{}} of the table"
        if time := unlabelled.time:
            clock = Clock.of(time, column_named(self.frame, time["name"], "--time-column"))
            start = clock.time_in_words(round(unlabelled.since * clock.unit))
            which = f"The newest {{}}, from {start} on,"
        which = which.format(counted(unlabelled.rows, "row"))
        message = f"{which} {'has' if unlabelled.rows == 1 else 'have'} no label yet."
        if unlabelled.blank < unlabelled.rows:
            message = (
                f"{which} still lack {counted(unlabelled.blank, 'label')}, and the labels that "
                "arrive first are seldom typical."
            )
        return [Notice("unlabelled", f"{message} Such rows are not learnt from or scored against.")]
