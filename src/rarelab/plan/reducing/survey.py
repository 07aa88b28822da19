"""The first pass over a long table: it counts the labels, and samples each class uniformly."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from rarelab.columns.classes import MOST_CLASSES
from rarelab.columns.hashes import row_draws
from rarelab.columns.inclusion import Inclusion
from rarelab.columns.labels import Key, LabelCounts
from rarelab.errors import InputError
from rarelab.runtime.cells import loose_key
from rarelab.sources.digest import RowsDigest
from rarelab.sources.limits import rows_to_survey
from rarelab.sources.passes import Accumulator, Passes
from rarelab.sources.source import Source

_MOST_COUNTED = 1_000


@dataclass(frozen=True)
class Survey:
    """`frame` holds the sampled rows, in the table's order and under their own numbers.

    `variety` has a few more rows, so that every column that varies does so in the two together.
    The `digest` covers the cells only if it was asked for.
    """

    source: Source
    rows: int
    labels: LabelCounts
    frame: pd.DataFrame
    inclusion: Inclusion
    variety: pd.DataFrame
    digest: RowsDigest

    @classmethod
    def of(
        cls,
        source: Source,
        target: str | None,
        positive: str | None,
        seed: int,
        passes: Passes,
        digests: bool = False,
    ) -> "Survey":
        """Without a `target`, all rows are one class. With a `positive`, all other labels are."""
        size = rows_to_survey(source.head.shape[1])
        accumulator = _Surveyor(
            target,
            positive,
            size,
            seed,
            source.columns if digests else [],
            LabelCounts(target or ""),
        )
        passes.run("survey", source, accumulator)
        samples = {key: accumulator.trimmed(key) for key in accumulator.sampled}
        frame = pd.concat(samples.values())
        order = np.argsort(frame.index)
        sizes = np.array([len(sample) for sample in samples.values()])
        totals = np.array([accumulator.totals[key] for key in samples])
        strata = np.repeat(np.arange(len(sizes)), sizes)[order]
        chances = np.array([accumulator.limits.get(key, 1.0) for key in samples])[strata]
        frame = frame.iloc[order]
        inclusion = Inclusion.of(chances, row_draws(frame.index, seed, "survey"), strata, totals)
        variety = pd.concat([frame[:0], *accumulator.variety])
        variety = variety[~variety.index.isin(frame.index)]
        rows = sum(accumulator.totals.values())
        return cls(source, rows, accumulator.labels, frame, inclusion, variety, accumulator.digest)

    @property
    def uniform_frame(self) -> pd.DataFrame:
        """Those sampled rows in which the classes have their true shares."""
        return self.frame[self.inclusion.is_uniform()]


@dataclass
class _Surveyor(Accumulator):
    """Keeps the rows of each class whose draws are least, which are those below `limits`.

    Of two classes each has `size` rows, and more classes share the same room.
    """

    target: str | None
    positive: str | None
    size: int
    seed: int
    digested: list[str]
    labels: LabelCounts
    limits: dict[Key, float] = field(default_factory=dict)
    varying: set[str] = field(default_factory=set)
    totals: dict[Key, int] = field(default_factory=dict)
    sampled: dict[Key, list[pd.DataFrame]] = field(default_factory=dict)
    variety: list[pd.DataFrame] = field(default_factory=list)
    digest: RowsDigest = RowsDigest()

    def for_next_part(self) -> Self:
        task = self.target, self.positive, self.size, self.seed, self.digested
        return type(self)(
            *task, LabelCounts(self.labels.name), dict(self.limits), set(self.varying)
        )

    def add(self, batch: pd.DataFrame) -> None:
        draws = row_draws(batch.index, self.seed, "survey")
        for key, is_own in self._classes(batch).items():
            self._take(key, [batch[is_own & (draws < self.limits.get(key, 1))]], is_own.sum())
        self._note_variety(batch)
        self.digest += RowsDigest.of(batch[self.digested])

    def merge(self, later: Self) -> None:
        self.labels.merge(later.labels)
        self.digest += later.digest
        self._check_classes()
        for key, frames in later.sampled.items():
            self.limits[key] = min(self.limits.get(key, 1), later.limits.get(key, 1))
            self._take(key, frames, later.totals[key])
        if later.varying - self.varying:
            self.varying |= later.varying
            self.variety += later.variety

    def trimmed(self, key: Key) -> pd.DataFrame:
        """Drop a class's rows beyond its room, and lower its limit to match."""
        frame = pd.concat(self.sampled[key])
        draws = row_draws(frame.index, self.seed, "survey")
        if len(frame) > self._room:
            first_dropped = np.partition(draws, self._room)[self._room]
            self.limits[key] = min(self.limits.get(key, 1), first_dropped)
        self.sampled[key] = [frame[draws < self.limits.get(key, 1)]]
        return self.sampled[key][0]

    @property
    def _room(self) -> int:
        return 2 * self.size // max(len(self.sampled), 2)

    def _classes(self, batch: pd.DataFrame) -> dict[Key, np.ndarray]:
        """Count the batch's labels, and mark the rows of each class."""
        if not self.target:
            return {"": np.ones(len(batch), dtype=bool)}
        self.labels.merge(LabelCounts.of(batch[self.target]))
        self._check_classes()
        codes, distinct = pd.factorize(batch[self.target], use_na_sentinel=False)
        keys = [loose_key(label) for label in distinct]
        if self.positive is not None:
            keys = [key == loose_key(self.positive) for key in keys]
        return {
            key: np.array([cell_key == key for cell_key in keys])[codes]
            for key in dict.fromkeys(keys)
        }

    def _check_classes(self) -> None:
        if len(self.labels.counts) > _MOST_COUNTED:
            raise InputError(
                f"The target {self.target!r} has over {_MOST_COUNTED:,} classes, and so seems to "
                "be continuous. Give the column of a label, such as yes or no, to --target."
            )

    def _take(self, key: Key, frames: list[pd.DataFrame], total: int) -> None:
        self.totals[key] = self.totals.get(key, 0) + int(total)
        if key not in self.sampled and len(self.sampled) > MOST_CLASSES:
            return  # so many will be refused, once all have been counted
        sampled = self.sampled.setdefault(key, [])
        sampled += [frame for frame in frames if len(frame) or not sampled]
        if sum(map(len, sampled)) > 1.5 * self._room:
            self.trimmed(key)

    def _note_variety(self, batch: pd.DataFrame) -> None:
        places = set()
        for name in [name for name in batch.columns if name not in self.varying]:
            try:
                codes = pd.factorize(batch[name], use_na_sentinel=False)[0]
            except (TypeError, NotImplementedError):  # nested cells: refused later, unless dropped
                self.varying.add(name)
                continue
            if codes.any():
                self.varying.add(name)
                places |= {0, int(codes.astype(bool).argmax())}
        if places:
            self.variety.append(batch.iloc[sorted(places)])
