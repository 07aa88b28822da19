"""Reading the target column as the codes of its classes."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from rarelab.columns.classes import LEAST_ROWS_A_CLASS, check_classes, described
from rarelab.errors import InputError, Notice, listing
from rarelab.runtime.cells import MISSING_WORDS, loose_key, parse_numbers
from rarelab.wording import joined

# "None" and "-" are common names of the class to which nothing happened.
_NO_LABEL = set(MISSING_WORDS) - {"none", "-"}
_ROWS_BELOW_UNITS = 20
_LONGEST_CODE = 2  # among codes this short, a and A may well be two classes


Key = str | float  # equal for the spellings of one label


@dataclass
class LabelCounts:
    """How often each label occurs, over any number of batches.

    `spellings` has the ways in which each is written, the usual one first. `first_rows` has the
    first row of each spelling that may mean "no label", and under None that of the empty cells.
    """

    name: str
    spellings: dict[Key, list[Any]] = field(default_factory=dict)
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
                counted.spellings.setdefault(key := loose_key(value), []).append(value)
                counted.counts[key] += int(count)
                if key in _NO_LABEL:
                    row = column.isin([value]).idxmax()
                    counted.first_rows[key] = min(row, counted.first_rows.get(key, row))
        return counted

    def merge(self, later: "LabelCounts") -> None:
        for key, values in later.spellings.items():
            self.spellings[key] = list(dict.fromkeys(self.spellings.get(key, []) + values))
        self.first_rows = later.first_rows | self.first_rows
        self.counts.update(later.counts)
        self.empty += later.empty

    @property
    def rows(self) -> int:
        return self.counts.total() + self.empty

    @property
    def by_name(self) -> dict[str, int]:
        """The rows of each label in its usual spelling, the commonest first."""
        return {str(self.spellings[key][0]).strip(): n for key, n in self.counts.most_common()}

    @property
    def notices(self) -> list[Notice]:
        """Say which words are read as one label."""
        merged = [
            " and ".join(repr(str(value)) for value in values)
            for key, values in self.spellings.items()
            if isinstance(key, str) and len(values) > 1
        ]
        message = (
            f"In the target {self.name!r}, labels that differ only in case or spaces are read as "
            f"one class: {'; '.join(merged)}. If they are different classes, rename one of them."
        )
        return [Notice("labels_merged", message)] if merged else []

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
    """`values` are what the model's `prediction` returns, each in the place of its code.

    Code 0 is the negative class, or the commonest of several, whose others follow in sorted order.
    `classes` are the table's own labels, of which a negative class may comprise many.
    """

    values: list[Any]
    classes: frozenset[Key]

    @classmethod
    def fit(
        cls, labels: LabelCounts, positive: str | None, typed: bool, are_declared: bool = False
    ) -> "Labels":
        """Spellings that differ only in letter case, spaces or a trailing .0 are one label.

        If the labels `are_declared` to be categories, none is taken for a typo.
        """
        if labels.blank():
            raise labels.blank_error()
        counts, classes = labels.counts, described(labels.name, labels.by_name)
        if len(counts) < 2:
            raise InputError(f"{classes} Give a table with both positive and negative rows.")
        # On a tie the later one is the rarer, as in 0/1 and no/yes.
        keys = sorted(sorted(counts, key=str), key=lambda key: -counts[key])
        if positive is None and len(counts) > 2:
            _check_short_codes(labels)
            check_classes(labels.name, labels.by_name, are_declared)
            keys[1:] = sorted(keys[1:], key=lambda key: (isinstance(key, str), key))
        elif positive is not None:
            if (key := loose_key(positive)) not in counts:
                raise InputError(
                    f"{positive!r} is not a label, so it cannot be the positive. {classes}"
                )
            if len(counts) > 2:
                name = str(labels.spellings[key][0]).strip()
                return cls([f"not {name}", name], frozenset(counts))
            keys.sort(key=lambda other: other == key)
        values = _own_values([labels.spellings[key][0] for key in keys], typed)
        return cls(values, frozenset(counts))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def positive(self) -> str | None:
        """The positive label as a setting has it. Among several classes there is none."""
        return str(self.values[1]) if len(self) == 2 else None

    @property
    def names(self) -> list[str]:
        return [str(value) for value in self.values]

    def check(self, labels: LabelCounts) -> None:
        """Refuse rows without a label, or with one that is not among the classes."""
        if labels.blank(self.classes):
            raise labels.blank_error(self.classes)
        if unknown := [str(labels.spellings[k][0]) for k in labels.counts if k not in self.classes]:
            fix = "Spell the labels alike in both files."
            if not self.positive:
                fix = (
                    f"The classes are {joined([*map(repr, self.names)], len(self))}. {fix} If a "
                    "class is new, remove its rows, or run `rarelab search` on rows that have it."
                )
            raise InputError(
                f"These rows have the labels {unknown[:5]}, which the training rows lack. {fix}"
            )

    def check_all_present(self, labels: LabelCounts) -> None:
        """Refuse rows from which these classes cannot be learnt again."""
        self.check(labels)
        counts = {name: labels.counts[loose_key(name)] for name in self.names}
        if small := [name for name, rows in counts.items() if rows < LEAST_ROWS_A_CLASS]:
            raise InputError(
                f"A class needs at least {LEAST_ROWS_A_CLASS} rows to be learnt and tested, and "
                f"these rows have fewer of {listing(small)}. Add earlier rows. Or run `rarelab "
                "search` on rows without that class."
            )

    def encode(self, column: pd.Series) -> np.ndarray:
        self.check(LabelCounts.of(column))
        places, distinct = pd.factorize(column)
        codes = {loose_key(value): code for code, value in enumerate(self.values) if code}
        return np.array([codes.get(loose_key(value), 0) for value in distinct], np.int8)[places]

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return np.array(self.values)[codes]


def _check_short_codes(labels: LabelCounts) -> None:
    for key, values in labels.spellings.items():
        cases = list(dict.fromkeys(str(value).strip() for value in values))
        if isinstance(key, str) and len(key) <= _LONGEST_CODE and len(cases) > 1:
            raise InputError(
                f"The target {labels.name!r} has the labels {listing(cases)}, which differ only in "
                "case. If they are one class, spell them alike. If they are not, rename one."
            )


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
