"""Reading the target column as positive or not."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rarelab.errors import InputError, listing
from rarelab.runtime.cells import MISSING_WORDS, as_text, loose_key, parse_numbers

# "None" and "-" are common names of the class to which nothing happened.
_NO_LABEL = set(MISSING_WORDS) - {"none", "-"}
_ROWS_BELOW_UNITS = 20


@dataclass(frozen=True)
class Labels:
    """`negative` and `positive` are the values that the model's `prediction` returns."""

    negative: Any
    positive: Any
    classes: frozenset[str | float]

    @classmethod
    def fit(cls, column: pd.Series, positive: str | None, typed: bool) -> "Labels":
        """Spellings that differ only in letter case, spaces or a trailing .0 are one label."""
        spelling, counts = _count(column)
        shown = ", ".join(
            f"{str(spelling[key]).strip()!r}: {n:,}" for key, n in counts.most_common(8)
        )
        found = f"The target {column.name!r} has {len(counts):,} classes ({shown})."
        if len(counts) < 2:
            raise InputError(
                f"The target {column.name!r} has only one class ({shown}). "
                "Give a table with both positive and negative rows."
            )
        if positive is None and len(counts) > 2:
            raise InputError(f"{found} Name the one to find with --positive.")
        if positive is None:  # on a tie the later one, as in 0/1 and no/yes
            key = min(sorted(counts, key=str, reverse=True), key=counts.__getitem__)
        elif (key := loose_key(positive)) not in counts:
            raise InputError(f"{positive!r} is not a label, so it cannot be the positive. {found}")
        if len(counts) > 2:
            name = str(spelling[key]).strip()
            return cls(f"not {name}", name, frozenset(counts))
        other = next(label for label in counts if label != key)
        negative, chosen = _own_values([spelling[other], spelling[key]], typed)
        return cls(negative, chosen, frozenset(counts))

    def encode(self, column: pd.Series) -> np.ndarray:
        spelling, counts = _count(column)
        if unknown := [str(spelling[key]) for key in counts if key not in self.classes]:
            raise InputError(
                f"These rows have the labels {unknown[:5]}, which the training rows lack. "
                "Spell the labels alike in both files."
            )
        codes, distinct = pd.factorize(column)
        is_positive = [loose_key(value) == loose_key(self.positive) for value in distinct]
        return np.array(is_positive, dtype=np.int8)[codes]


@contextmanager
def explained_units(frame: pd.DataFrame) -> Iterator[None]:
    """If reading the labels fails, and the first row holds units, name that as the cause."""
    try:
        yield
    except InputError:
        if not (units := _units(frame)):
            raise
        raise InputError(
            f"The first row below the header seems to hold units or descriptions, such as "
            f"{listing(units, 4)}, and not a case. Remove that row from the file."
        ) from None


def _units(frame: pd.DataFrame) -> list[str]:
    """Return the words that the first row has above numbers, if it has no numbers there itself."""
    units = []
    for _, cells in frame.head(_ROWS_BELOW_UNITS).items():
        numbers, odd = parse_numbers(cells)
        if odd[1:].any() or np.isnan(numbers[1:]).all():
            continue
        if odd[0]:
            units.append(str(cells.iloc[0]))
        elif not np.isnan(numbers[0]):
            return []
    return units


def _count(column: pd.Series) -> tuple[dict[str | float, Any], Counter[str | float]]:
    spelling: dict[str | float, Any] = {}
    counts: Counter[str | float] = Counter()
    for value, count in column.value_counts().items():
        if count:
            spelling.setdefault(loose_key(value), value)
            counts[loose_key(value)] += count
    missing_words = (_NO_LABEL if len(counts) > 2 else {""}) & set(counts)
    if column.hasnans or missing_words:
        text = as_text(column).str.lower()
        missing = text.isna() | text.isin(missing_words)
        raise InputError(
            f"The target {column.name!r} has no label in {missing.sum():,} of {len(column):,} "
            f"rows, first in row {missing.idxmax()}. Label those rows, or remove them."
        )
    return spelling, counts


def _own_values(values: list[Any], typed: bool) -> list[Any]:
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    if typed and all(isinstance(value, int | float) for value in values):
        return values
    texts = [str(value).strip() for value in values]
    if typed:
        return texts
    if {text.lower() for text in texts} == {"true", "false"}:
        return [text.lower() == "true" for text in texts]
    if all(re.fullmatch(r"[-+]?(0|[1-9]\d{0,14})(\.0*)?", text) for text in texts):
        return [int(float(text)) for text in texts]
    return texts
