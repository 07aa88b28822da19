"""The binary tables on which a sampler changes a label of several classes, one class at a time."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from rarelab.columns.labels import Labels
from rarelab.dimensions import Params
from rarelab.plan.table import OpenTable, Table
from rarelab.settings import TableSettings
from rarelab.sources.passes import Passes
from rarelab.sources.source import FilteredSource, Source


@dataclass(frozen=True)
class ClassPair:
    """The class `code` is resampled, and the sampler sees the `others` as one class beside it."""

    code: int
    others: list[int]

    def table(self, whole: Table, settings: TableSettings, passes: Passes) -> Table:
        """Return the pair's rows, among which the class to be resampled is the positive one."""
        codes = [self.code, *self.others]
        if not whole.survey:
            is_in = np.isin(whole.y, codes)
            return replace(
                whole, frame=whole.frame[is_in], y=np.int8(1) * (whole.y[is_in] == self.code)
            )
        given = {"target": whole.target, "positive": whole.labels.names[self.code]}
        opened = OpenTable(whole.name, _source_of(whole, codes))
        return Table.read(opened, settings.model_copy(update=given), passes)


def smaller_classes(counts: np.ndarray, code: int) -> list[int]:
    """List the rarest classes, as many as leave this one the majority."""
    others = [int(other) for other in np.argsort(counts, kind="stable") if other != code]
    return others[: np.count_nonzero(np.cumsum(counts[others]) <= counts[code])]


def class_pairs(counts: np.ndarray, params: Params) -> list[ClassPair]:
    """Choose the classes that a sampler with these settings changes. The commonest has code 0."""
    codes, rarest = range(len(counts)), int(counts.argmin())
    if "ratio" in params:
        return [ClassPair(c, [0]) for c in codes if counts[c] < round(params["ratio"] * counts[0])]
    if "balance" in params:
        return [ClassPair(c, [rarest]) for c in codes if counts[c] > counts[rarest]]
    larger = (
        [c for c in codes if counts[c] > params["sample_size"]] if "sample_size" in params else [0]
    )
    return [ClassPair(c, others) for c in larger if (others := smaller_classes(counts, c))]


def rows_of_classes(table: Table, codes: list[int]) -> pd.DataFrame:
    """Return every row of these classes, also from a long table."""
    if table.survey:
        return _source_of(table, codes).whole()
    return table.frame[np.isin(table.y, codes)]


def _source_of(table: Table, codes: list[int]) -> Source:
    assert table.survey
    return FilteredSource(
        table.survey.source, partial(_is_among, table.target, table.labels, codes)
    )


def _is_among(target: str, labels: Labels, codes: list[int], batch: pd.DataFrame) -> np.ndarray:
    return np.isin(labels.encode(batch[target]), codes)
