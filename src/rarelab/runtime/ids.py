"""Long ids, which floats and spreadsheets round."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from .cells import LEAST_ROUNDED, AmbiguousCellsError, as_text

LEAST_SHORTENED = 1e11


_SHORTENED_ID = r"\s*[1-9]([.,]\d{1,9})?[Ee]\+(1[1-9]|[2-9]\d)\s*"


def is_rounded(column: pd.Series) -> bool:
    """Tell whether a column holds floats so large that they may be rounded whole numbers."""
    if column.dtype.kind != "f":
        return False
    sizes = np.abs(column.to_numpy(dtype=float, na_value=np.nan))
    return bool(((sizes >= LEAST_ROUNDED) & np.isfinite(sizes)).any())


def require_exact_ids(column: pd.Series) -> None:
    """Refuse ids that have lost their last digits, to a float or to a spreadsheet."""
    refuse_shortened_ids(column)
    if is_rounded(column):
        raise AmbiguousCellsError(
            f"Column {column.name!r} holds long ids as floats, which have lost their last digits. "
            "Give the ids as text, or as whole numbers with a type such as Int64. One empty cell "
            "makes pandas read whole numbers as floats."
        )


def refuse_shortened_ids(column: pd.Series) -> None:
    if (is_short := _are_shortened(column)).any():
        place = is_short.argmax()
        raise AmbiguousCellsError(
            f"Column {column.name!r} has ids such as {str(column.iloc[place])!r} (row "
            f"{column.index[place]}), which a spreadsheet has rounded, so that different ids look "
            "alike. Export them again from their source, and keep the column as text."
        )


def _are_shortened(column: pd.Series) -> np.ndarray:
    """Mark ids such as 4.53201E+15, which is how a spreadsheet saves 12 digits or more."""
    if column.dtype.kind not in "iuf":
        text = column if column.dtype == "str" else as_text(column)
        return text.str.fullmatch(_SHORTENED_ID).to_numpy(bool)
    sizes = np.abs(column.to_numpy(dtype=float, na_value=np.nan))
    long = sizes[is_long := np.isfinite(sizes) & (sizes >= LEAST_SHORTENED)][:1_000]
    # Read as numbers, they show only by their zeros.
    six, four = (all(float(f"{size:.{n}e}") == size for size in long) for n in (5, 3))
    return is_long & (six and not four and len(set(long)) >= 3)


def with_exact_ids(frame: pd.DataFrame, exact: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """Take from an `exact` conversion, which is slower, any column that the usual one rounded."""
    places = [place for place, (_, column) in enumerate(frame.items()) if is_rounded(column)]
    if places:
        frame, cells = frame.copy(deep=False), exact()
        for place in places:
            if pd.api.types.infer_dtype(column := cells.iloc[:, place]) == "integer":
                frame.isetitem(place, column.array)
    return frame
