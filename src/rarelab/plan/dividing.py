"""Dividing a table into training and test rows. A long one is reduced on the way."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.columns.kinds import Kind, feature_names
from rarelab.columns.schema import with_numbers
from rarelab.errors import Notice
from rarelab.plan.digests import CellDigests
from rarelab.plan.planned import splitter_of
from rarelab.plan.reducing.reduction import Reduction, reduce_table
from rarelab.plan.row_reader import RowReader
from rarelab.plan.splitting.copies import find_copies
from rarelab.plan.splitting.splitter import Split, Splitter
from rarelab.plan.table import Table
from rarelab.sources.passes import Passes


@dataclass(frozen=True)
class Divided:
    """`table` holds the kept rows, and `frame` has those with their numbers parsed."""

    table: Table
    frame: pd.DataFrame
    cells: CellDigests
    reduction: Reduction | None
    copies: np.ndarray | None
    splitter: Splitter
    split: Split

    @property
    def notices(self) -> list[Notice]:
        if self.copies is None:
            return []
        message = (
            f"{len(self.copies) - self.copies.max() - 1:,} {'kept ' * bool(self.reduction)}rows "
            "are duplicates of others. Copies of a row stay on one side of every split."
        )
        return [Notice("copies", message)]


def divide(
    table: Table,
    reader: RowReader,
    kinds: dict[str, Kind],
    test_size: float,
    is_tested: bool,
    seed: int,
    passes: Passes,
) -> Divided:
    """Hold out `test_size` of the rows, if the table `is_tested` and has no test file."""
    roles, held_out = reader.roles, test_size if is_tested and not table.own_test else None
    splitter, reduction = splitter_of(table, roles, test_size, is_tested), None
    ties_copies = not roles.time  # in time order, true copies share their time
    if table.survey:
        reduction = reduce_table(table, reader, kinds, splitter, held_out, seed, passes)
        table = replace(table, frame=reduction.kept.frame, y=reduction.kept.y, survey=None)
        splitter = splitter_of(table, roles, test_size, is_tested)
        ties_copies = reduction.divider.sides.ties_copies
    frame, features = with_numbers(table.frame, kinds, roles.na_values), feature_names(kinds)
    copies = find_copies(frame[features], table.y) if ties_copies and features else None
    splitter = splitter.with_copies(copies)
    if reduction:
        split, cells = reduction.split, reduction.cells
        if held_out:
            splitter.check_test_split(split)
    else:
        split = (
            splitter.test_split(held_out, seed)
            if held_out
            else Split(np.arange(len(frame)), np.arange(0))
        )
        cells = CellDigests.of(frame, table.y, table.target, kinds, roles)
    return Divided(table, frame, cells, reduction, copies, splitter, split)
