"""Deciding each column's role from the training rows: number, category, date, or left out."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rarelab.data.dates import find_date_format
from rarelab.errors import InputError
from rarelab.runtime.cells import CellError, as_text, parse_numbers, without
from rarelab.runtime.features import State
from rarelab.settings import TableSettings

MAX_LEVELS = 1_000
CELL_ADVICE = (
    "Mend those cells, name them as gaps with --na-values, "
    "or give the column to --categorical or --drop."
)
_FEW_DISTINCT = 20
_ID_NAME = re.compile(r"(?i:(^|[\W_])(u?u?id|key|index)$|^unnamed: 0$)|[a-z]I[Dd]$")
_CODE = re.compile(r"\s*0\d+\s*")
_MARKED_NUMBER = r"[-+]?\d*,\d+([eE][-+]?\d+)?|[-+]?\d{1,3}([,.' \x{a0}\x{202f}]\d{3})+([.,]\d+)?"
_DRESSED_NUMBER = r"[-+(\x{2212}]?\s?[$€£¥₩]?\s?-?\d[\d.,]*\s?[-%$€£¥₩)]?"


@dataclass
class Schema:
    """`columns` is what a model stores; `roles` says what became of every column."""

    columns: list[State] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def infer_schema(
    frame: pd.DataFrame,
    rows: np.ndarray,
    reserved: dict[str, str],
    categorical: list[str],
    settings: TableSettings,
) -> Schema:
    """Look at `rows` only. `reserved` gives the roles of the columns that are not features."""
    schema = Schema()
    for name, column in frame.items():
        if name in reserved:
            schema.roles[name] = reserved[name]
            continue
        cells = without(column.take(rows), settings.na_values)
        try:
            role = _category(cells) if name in categorical else _role(cells, settings, schema)
        except TypeError:  # lists and other cells that cannot be counted
            raise InputError(f"Column {name!r} holds nested values. Give it to --drop.") from None
        if isinstance(role, str):
            schema.roles[name] = f"left out: {role}"
        else:
            schema.roles[name] = role["kind"]
            schema.columns.append({"name": name, "gap_values": settings.na_values, **role})
    if not schema.columns:
        roles = "; ".join(f"{name}: {role}" for name, role in list(schema.roles.items())[:12])
        raise InputError(f"No column is left to learn from ({roles}). Add a column that varies.")
    return schema


def cell_error(error: CellError) -> InputError:
    return InputError(f"{error} {CELL_ADVICE}")


def _role(cells: pd.Series, settings: TableSettings, schema: Schema) -> State | str:
    """The column's description, or the reason to leave it out."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return _text(cells)
    if cells.dtype.kind in "iufb":
        return _number(cells, parse_numbers(cells)[0])
    may_be_date = cells.dtype.kind == "M" or settings.date_format
    if may_be_date and (date_format := find_date_format(cells, settings.date_format)):
        return _date(cells, date_format)
    numbers, odd = parse_numbers(cells)
    if not odd.any():
        # Leading zeros mark a code, such as a postcode, whose size means nothing.
        whole = np.array_equal(numbers, np.floor(numbers), equal_nan=True)
        is_code = whole and any(_CODE.fullmatch(str(cell)) for cell in cells.unique())
        return _text(cells) if is_code else _number(cells, numbers)
    if date_format := find_date_format(cells, None):
        return _date(cells, date_format)
    _check_not_numbers(cells, numbers, odd, schema)
    return _text(cells)


def _number(cells: pd.Series, numbers: np.ndarray) -> State | str:
    filled = numbers[np.isfinite(numbers)]
    if len(filled) == 0:
        return "empty"
    if len(filled) == len(numbers) and filled.min() == filled.max():
        return "constant"
    # Whole and never repeated: a row counter if it is dense, or else an id by its name.
    span = np.ptp(filled) + 1
    is_id = (
        span >= 0.99 * len(filled) > _FEW_DISTINCT
        and (span <= 3 * len(filled) or _ID_NAME.search(str(cells.name)))
        and np.array_equal(filled, np.floor(filled))
        and len(pd.unique(filled)) >= 0.99 * len(filled)
    )
    return "id-like" if is_id else {"kind": "number"}


def _date(cells: pd.Series, date_format: str) -> State | str:
    if cells.nunique(dropna=False) < 2:
        return "constant" if cells.notna().any() else "empty"
    return {"kind": "date", "format": date_format}


def _text(cells: pd.Series) -> State | str:
    filled = cells.count()
    if filled > _FEW_DISTINCT and cells.nunique() >= 0.9 * filled:
        return "id-like"
    return _category(cells)


def _category(cells: pd.Series) -> State | str:
    raw = cells.value_counts(sort=False)
    raw = raw[raw > 0]
    counts = raw.groupby(as_text(pd.Series(np.asarray(raw.index))).to_numpy()).sum()
    if len(counts) == 0:
        return "empty"
    if counts.max() == len(cells):
        return "constant"
    levels = counts.sort_values(ascending=False, kind="stable").index[:MAX_LEVELS]
    return {"kind": "category", "levels": list(levels)}


def _check_not_numbers(
    cells: pd.Series, numbers: np.ndarray, odd: np.ndarray, schema: Schema
) -> None:
    """Refuse to make categories of what is, by the look of it, a column of numbers."""
    others = as_text(cells[odd].drop_duplicates())
    numeric = ~np.isnan(numbers)
    distinct = len(pd.unique(numbers[numeric]))
    example = f"Column {cells.name!r} has {others.iloc[0]!r} in row {others.index[0]}."
    if others.str.fullmatch(_MARKED_NUMBER).mean() > 0.8:
        raise InputError(
            f"{example} If that is a number, name its marks with --decimal ',' or --thousands. "
            "If not, give the column to --categorical."
        )
    if len(others) > _FEW_DISTINCT and others.str.fullmatch(_DRESSED_NUMBER).mean() > 0.8:
        raise InputError(
            f"{example} Save it as plain numbers, with any minus in front and no unit or "
            "currency sign, or give the column to --categorical or --drop."
        )
    share = odd.sum() / (odd | numeric).sum()
    if share > 0.5:
        return
    error = CellError(cells, odd, "mostly numbers")
    few = share <= 0.01 or odd.sum() <= 3
    if few or distinct > MAX_LEVELS or (distinct > _FEW_DISTINCT and len(others) <= 5):
        raise cell_error(error)
    schema.warnings.append(f"{error} It is read as categories.")
