"""Finding each cell of a category among its levels."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from .cells import AmbiguousCellsError, as_text, canonical, loose_key
from .ids import LEAST_SHORTENED, require_exact_ids

# What `pandas.read_csv` turns into a missing cell.
PANDAS_MISSING = {"NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan", "<NA>", "#N/A", "#NA"}


class Levels:
    """A cell's code is its place in `levels`. Next come one for all others, and one for missing.

    With `missing_level`, a missing cell is read as that level.
    """

    def __init__(self, levels: list[str], missing_level: str | None = None) -> None:
        self.exact = {level: code for code, level in enumerate(levels)}
        keys = {level: loose_key(level) for level in levels}
        self._loose = {keys[level]: code for level, code in reversed(self.exact.items())}
        self._other = len(levels)
        digits = [int(level[:20]) for level in levels if level.isdecimal()]
        self._has_long_ids = any(float(f"{id_:.5e}") != id_ >= LEAST_SHORTENED for id_ in digits)
        counts = Counter(keys.values())
        self._alike = {key for key, count in counts.items() if count > 1 and isinstance(key, float)}
        self.missing = self.exact[missing_level] if missing_level else len(levels) + 1

    def codes(self, column: pd.Series) -> np.ndarray:
        if self._has_long_ids:
            require_exact_ids(column)
        codes, distinct = pd.factorize(column)
        if self._alike and column.dtype.kind in "iuf":
            self._require_one_spelling(column.name, distinct.tolist())
        known = [self.exact.get(cell) for cell in distinct.tolist()]
        if None in known:
            known = [self._code(text) for text in as_text(pd.Series(distinct))]
        return np.array([*known, self.missing])[codes]

    def _require_one_spelling(self, name: Any, numbers: list[float]) -> None:
        for number in self._alike.intersection(numbers):
            spellings = " or ".join(
                repr(level) for level in self.exact if loose_key(level) == number
            )
            raise AmbiguousCellsError(
                f"Column {name!r} has the number {number:.15g}, which may be the level "
                f"{spellings}. Give the column as text, such as with dtype=str in pandas.read_csv."
            )

    def _code(self, text: Any) -> int:
        if pd.isna(text):
            return self.missing
        code = self.exact.get(text, self.exact.get(canonical(text)))
        if code is None:
            code = self._loose.get(loose_key(text))
        # A typed word may end in a full stop, and a fixed-width one in NULs.
        return self._loose.get(loose_key(text.rstrip(".\0")), self._other) if code is None else code
