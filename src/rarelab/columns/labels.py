"""Reading the target column as positive or not."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from rarelab.errors import InputError, listing
from rarelab.runtime.cells import MISSING_WORDS, loose_key, parse_numbers

# "None" and "-" are common names of the class to which nothing happened.
_NO_LABEL = set(MISSING_WORDS) - {"none", "-"}
_ROWS_BELOW_UNITS = 20


Key = str | float  # equal for the spellings of one label


@dataclass
class LabelCounts:
    """How often each label occurs, over any number of batches.

    `first_rows` has the first row of each spelling that may mean "no label", and under None that
    of the empty cells.
    """

    name: str
    spelling: dict[Key, Any] = field(default_factory=dict)
    counts: Counter[Key] = field(default_factory=Counter)
    empty: int = 0
    first_rows: dict[Key | None, int] = field(default_factory=dict)

    @classmethod
    def of(cls, column: pd.Series) -> "LabelCounts":
        counted = cls(str(column.name), empty=int(column.isna().sum()))
        if counted.empty:
            counted.first_rows[None] = column.isna().idxmax()
        for value, count in column.value_counts().items():
            if count:
                counted.spelling.setdefault(key := loose_key(value), value)
                counted.counts[key] += int(count)
                if key in _NO_LABEL:
                    row = column.isin([value]).idxmax()
                    counted.first_rows[key] = min(row, counted.first_rows.get(key, row))
        return counted

    def merge(self, later: "LabelCounts") -> None:
        for key, value in later.spelling.items():
            self.spelling.setdefault(key, value)
        self.first_rows = later.first_rows | self.first_rows
        self.counts.update(later.counts)
        self.empty += later.empty

    @property
    def rows(self) -> int:
        return self.counts.total() + self.empty

    def blank_words(self, classes: frozenset[Key] = frozenset()) -> set[Key]:
        """Return the spellings that mean "no label".

        A word such as NA is a label if it is among the known `classes`, or if there is only one
        other.
        """
        words = _NO_LABEL - classes if classes or len(self.counts) > 2 else {""}
        return {key for key in self.counts if key in words}

    def blank(self, classes: frozenset[Key] = frozenset()) -> int:
        """Count the rows without a label."""
        return self.empty + sum(self.counts[word] for word in self.blank_words(classes))

    def blank_error(self, classes: frozenset[Key] = frozenset(), advice: str = "") -> InputError:
        words = self.blank_words(classes)
        first = min(row for key, row in self.first_rows.items() if key is None or key in words)
        return InputError(
            f"The target {self.name!r} has no label in {self.blank(classes):,} of {self.rows:,} "
            f'rows, first in row {first}. If a blank means "no", write the negative label there. '
            f"If those labels are not known, remove the rows.{advice}"
        )


def is_blank(column: pd.Series, words: set[Key]) -> np.ndarray:
    """Mark the cells that are empty, or hold one of the `words`."""
    codes, distinct = pd.factorize(column)
    return np.array([*(loose_key(value) in words for value in distinct), True])[codes]


@dataclass(frozen=True)
class Labels:
    """`negative` and `positive` are the values that the model's `prediction` returns."""

    negative: Any
    positive: Any
    classes: frozenset[Key]

    @classmethod
    def fit(cls, labels: LabelCounts, positive: str | None, typed: bool) -> "Labels":
        """Spellings that differ only in letter case, spaces or a trailing .0 are one label."""
        if labels.blank():
            raise labels.blank_error()
        spelling, counts = labels.spelling, labels.counts
        shown = ", ".join(
            f"{str(spelling[key]).strip()!r}: {n:,}" for key, n in counts.most_common(8)
        )
        classes = f"The target {labels.name!r} has {len(counts):,} classes ({shown})."
        if len(counts) < 2:
            raise InputError(
                f"The target {labels.name!r} has only one class ({shown}). "
                "Give a table with both positive and negative rows."
            )
        if positive is None and len(counts) > 2:
            raise InputError(f"{classes} Name the one to find with --positive.")
        if positive is None:  # on a tie the later one, as in 0/1 and no/yes
            key = min(sorted(counts, key=str, reverse=True), key=counts.__getitem__)
        elif (key := loose_key(positive)) not in counts:
            raise InputError(
                f"{positive!r} is not a label, so it cannot be the positive. {classes}"
            )
        if len(counts) > 2:
            name = str(spelling[key]).strip()
            return cls(f"not {name}", name, frozenset(counts))
        other = next(label for label in counts if label != key)
        negative, chosen = _own_values([spelling[other], spelling[key]], typed)
        return cls(negative, chosen, frozenset(counts))

    def check(self, labels: LabelCounts) -> None:
        """Refuse rows without a label, or with one that is not among the classes."""
        if labels.blank(self.classes):
            raise labels.blank_error(self.classes)
        if unknown := [str(labels.spelling[k]) for k in labels.counts if k not in self.classes]:
            raise InputError(
                f"These rows have the labels {unknown[:5]}, which the training rows lack. "
                "Spell the labels alike in both files."
            )

    def encode(self, column: pd.Series) -> np.ndarray:
        self.check(LabelCounts.of(column))
        codes, distinct = pd.factorize(column)
        is_positive = [loose_key(value) == loose_key(self.positive) for value in distinct]
        return np.array(is_positive, dtype=np.int8)[codes]


@contextmanager
def explained_units(frame: pd.DataFrame) -> Iterator[None]:
    """If reading a table fails, and the first row holds units, name that as the cause."""
    try:
        yield
    except InputError:
        if list(frame.index[:1]) != [1] or not (units := _units(frame)):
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


def _own_values(values: list[Any], typed: bool) -> list[Any]:
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    values = [(float(v) if v % 1 else int(v)) if isinstance(v, Decimal) else v for v in values]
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
