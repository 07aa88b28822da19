"""Numbers that are written with thousands separators, a currency or a unit."""

import re

import numpy as np
import pandas as pd

from rarelab.columns.names import is_named_like_an_id, names_an_amount
from rarelab.errors import InputError
from rarelab.runtime.cells import CURRENCIES, PLAIN, canonical, number_pattern, parse_numbers
from rarelab.samplers.view import evenly_spaced

_UNIT = r"[^\W\d_][^\s\d]{0,6}[23]?|°[CF]"


_WITH_UNIT = re.compile(
    rf"(?P<before>[^\W\d_]{{1,3}}\$?) ?-?\d[\d.,]*|-?\d[\d.,]* ?(?P<after>{_UNIT})"
)

_MANY_LEVELS = 40


def evident_marks(cells: pd.Series, others: pd.Series) -> list[str | None] | None:
    """The thousands separator, where it cannot be a decimal mark: 1,234.5 or $1,234."""
    for thousands in (",", "'", "space"):
        if all(number_pattern(".", thousands).fullmatch(cell) for cell in others):
            is_evident = others.str.contains(r"\d\.\d|[$£]|,\d{3},|'").any()
            if is_evident and not parse_numbers(cells, (".", thousands))[1].any():
                check_one_currency(cells)
                return [".", thousands]
    return None


def marks_with_unit(cells: pd.Series, others: pd.Series) -> list[str | None] | None:
    """Find how amounts such as "EUR 12.50" or "71.5 kg" are written. A few are just levels."""
    if len(others) <= _MANY_LEVELS:
        return None
    sample = others.iloc[evenly_spaced(np.arange(len(others)), 500)].map(canonical)
    if not all(matches := [_WITH_UNIT.fullmatch(cell) for cell in sample]):
        return None
    units = sorted({match["before"] or match["after"] for match in matches if match})
    # Codes such as A123 and E11.9 look the same.
    is_amount = names_an_amount(str(cells.name)) or (
        len(units) == 1 and sample.str.contains(r"\d[.,]\d.*\D$|\D .*\d[.,]\d").any()
    )
    if not is_amount or is_named_like_an_id(str(cells.name)) or len(units) > _MANY_LEVELS / 2:
        return None
    if len(units) > 1:
        raise _mixed_units(cells, units)
    candidates = [[*marks, units[0]] for marks in [PLAIN, (".", ","), (",", None), (",", ".")]]
    return next((marks for marks in candidates if not parse_numbers(cells, marks)[1].any()), None)


def check_one_currency(cells: pd.Series) -> None:
    if set(str(cells.array[:: len(cells) // 50 + 1].tolist())).isdisjoint(CURRENCIES):
        return
    text = cells.astype("str")
    signs = [sign for sign in CURRENCIES if text.str.contains(sign, regex=False).any()]
    if len(signs) > 1:
        raise _mixed_units(cells, signs)


def _mixed_units(cells: pd.Series, units: list[str]) -> InputError:
    return InputError(
        f"Column {cells.name!r} mixes amounts in {' and '.join(units)}. Convert them to one "
        "currency or unit. Or give the column to --categorical or --drop."
    )
