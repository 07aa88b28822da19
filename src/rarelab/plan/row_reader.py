"""Reading any batch of a table as encoded rows, with their labels, weights and costs."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rarelab.columns.kinds import Kind, cell_error, find_kind
from rarelab.columns.labels import Labels
from rarelab.columns.rows import Rows
from rarelab.columns.schema import Schema
from rarelab.errors import InputError, require_cells
from rarelab.plan.reducing.leaders import Ranking
from rarelab.plan.roles import Roles, column_named
from rarelab.runtime.cells import PLAIN, CellError, to_numbers
from rarelab.runtime.columns import Column, column_positions
from rarelab.runtime.model import StoredCost

_FEW_ROWS, _NEARLY_ALL, _ROWS_FOR_EACH_HEAVY = 3, 0.9, 30
_COST_FLAGS = ("--cost-false-alarm", "--cost-miss")


@dataclass(frozen=True)
class RowReader:
    """Without `labels` every row counts as negative, and without a `schema` rows have no values.

    `costs` are those of a false alarm and of a miss, if either is a column.
    """

    target: str | None
    labels: Labels | None
    roles: Roles
    schema: Schema = field(default_factory=Schema)
    costs: list[StoredCost] | None = None
    top_k: int | None = None

    def target_in(self, frame: pd.DataFrame) -> str:
        assert self.target
        return str(frame.columns[column_positions(frame.columns, [self.target])[0]])

    @property
    def classes(self) -> int:
        return len(self.labels) if self.labels else 2

    def labels_of(self, frame: pd.DataFrame) -> np.ndarray:
        if not self.labels:
            return np.zeros(len(frame), dtype=np.int8)
        return self.labels.encode(frame[self.target_in(frame)])

    def batch(self, frame: pd.DataFrame, y: np.ndarray) -> Rows:
        """Read some of a table's rows."""
        values, weights, costs = self.schema.encode(frame), None, None
        if self.roles.weight:
            weights = _amounts(column_named(frame, self.roles.weight, "--sample-weight"), "weight")
        fit_weights = weights
        if rate := self.roles.negative_rate:
            weights = np.where(y, 1, 1 / rate) * (1 if weights is None else weights)
        if self.costs:
            by_error = [
                _amounts(column_named(frame, cost["name"], option), "cost")
                if isinstance(cost, dict)
                else cost
                for cost, option in zip(self.costs, _COST_FLAGS, strict=True)
            ]
            costs = np.column_stack(np.broadcast_arrays(*by_error))
        return Rows(values, y, weights, fit_weights, costs)

    def table(self, frame: pd.DataFrame, y: np.ndarray) -> Rows:
        """Read all of a table's rows, or all that were kept of it."""
        rows = self.batch(frame, y)
        if self.roles.weight and (rows.class_totals() == 0)[np.unique(y)].any():
            raise InputError(
                f"Column {self.roles.weight!r} gives one class a total weight of 0. Correct it."
            )
        queues = self.roles.queues(frame) if self.top_k else None
        return replace(rows, queues=queues, entities=self.roles.entity_codes(frame))

    def ranking(self, frame: pd.DataFrame, rows: Rows, scores: np.ndarray) -> Ranking | None:
        """Say how a batch's rows queue for `precision_top_k`, if that is wanted."""
        if not self.top_k or not len(frame):
            return None
        return Ranking(self.top_k, self.roles.queues(frame), rows.weights, scores)

    def check_heaviest(self, frame: pd.DataFrame, y: np.ndarray) -> None:
        """Refuse weights under which a few rows are all that counts, of the table or of a class."""
        if not self.roles.weight:
            return
        cells = column_named(frame, self.roles.weight, "--sample-weight")
        given = _amounts(cells, "weight")
        by_class = [(given * (y == label), _FEW_ROWS, _NEARLY_ALL) for label in np.unique(y)]
        for weights, most_rows, most_share in [(given, 1, 0.5), *by_class]:
            count = min(most_rows, int(np.count_nonzero(weights)) // _ROWS_FOR_EACH_HEAVY)
            if count and np.sort(weights)[-count:].sum() > most_share * weights.sum():
                raise InputError(
                    f"Column {cells.name!r} gives row {cells.index[weights.argmax()]} a weight of "
                    f"{weights.max():,.10g}, where {np.median(weights[weights > 0]):,.3g} is "
                    "usual. That outweighs the other rows together, so the scores would rest on "
                    "next to nothing. Correct such weights, or cap them."
                )


def describe_costs(
    frame: pd.DataFrame,
    kinds: dict[str, Kind],
    false_alarm: float | str | None,
    miss: float | str | None,
) -> list[StoredCost] | None:
    """Return what a model stores to find a row's costs, if either names a column."""
    if (
        false_alarm is None
        or miss is None
        or not (isinstance(false_alarm, str) or isinstance(miss, str))
    ):
        return None
    return [
        _describe_cost(column_named(frame, cost, option), kinds) if isinstance(cost, str) else cost
        for cost, option in zip((false_alarm, miss), _COST_FLAGS, strict=True)
    ]


def _describe_cost(cells: pd.Series, kinds: dict[str, Kind]) -> Column:
    column: Column = {"name": str(cells.name), "kind": "number", "na_values": []}
    kind = kinds.get(column["name"])  # a feature's cells may have been parsed already
    if (marks := (isinstance(kind, dict) and kind.get("marks")) or _marks(cells)) != list(PLAIN):
        column["marks"] = marks
    return column | {"median": float(np.median(_amounts(cells, "cost")))}


def _marks(cells: pd.Series) -> list[str | None]:
    if cells.dtype.kind in "iufb":
        return list(PLAIN)
    kind = find_kind(cells, None, [])
    return list(kind.get("marks", PLAIN) if isinstance(kind, dict) else PLAIN)


def _amounts(cells: pd.Series, what: str) -> np.ndarray:
    try:
        amounts = to_numbers(cells, _marks(cells))
    except CellError as error:
        raise cell_error(error) from None
    require_cells(
        cells,
        ~(amounts >= 0) | np.isinf(amounts),
        f"gives each row's {what}, but has no finite number of 0 or more",
    )
    return amounts
