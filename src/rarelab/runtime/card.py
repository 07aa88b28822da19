"""What a model says of itself: its scores, and summaries of the rows that it learnt from."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class Card:
    """What was measured when a model was registered.

    `precision`, `recall` and `alert_rate` are what its threshold should give, and `shortfall` says
    which minimum of its `rule` could not be met. `rows` counts the rows that it learnt from.

    A model of several `classes` has a card for each against the rest. Its own scores are then their
    means over the rare classes, its positives are the rows of any of those, and its `confusion`
    counts the test rows by their true class and then by their prediction.
    """

    threshold: float | None = None
    rule: str | None = None
    precision: float | None = None
    recall: float | None = None
    alert_rate: float | None = None
    shortfall: str = ""
    rows: int = 0
    test_rows: float = 0
    test_positives: float = 0
    test: dict[str, float] = field(default_factory=dict)
    test_intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    top_k: int | None = None
    effective_rows: float | None = None  # how many independent rows its alert rate is worth
    learnt_until: float | None = None  # the time of its newest training row, as times are read
    classes: list["Card"] = field(default_factory=list)
    confusion: list[list[float]] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Card":
        parts: dict[str, Any] = {"classes": [*map(cls.from_json, stored.get("classes", []))]}
        return cls(**stored | parts)

    @property
    def expected(self) -> dict[str, float]:
        rates = {"precision": self.precision, "recall": self.recall, "alert_rate": self.alert_rate}
        return {name: rate for name, rate in rates.items() if rate is not None}

    @property
    def real_rate(self) -> float | None:
        """The share of positives in the population, with any weights applied."""
        if self.classes:
            return 1 - commonest if (commonest := self.classes[0].real_rate) else None
        return self._caught / self.recall if self.recall else None

    @property
    def error_rates(self) -> tuple[float, float] | None:
        """The expected shares of negatives that are flagged, and of positives that are missed."""
        if self.classes:
            rates = self.classes[0].error_rates
            return rates and (rates[1], rates[0])
        if not self.recall:
            return None
        negatives = max(1 - self._caught / self.recall, 1e-9)
        return (self.expected["alert_rate"] - self._caught) / negatives, 1 - self.recall

    @property
    def _caught(self) -> float:
        """The share of all rows that are flagged positives."""
        return self.expected["alert_rate"] * self.expected["precision"]


@dataclass(frozen=True)
class Histogram:
    """The share of rows in each bin. The last bin is for missing cells."""

    edges: list[float]
    shares: list[float]


@dataclass(frozen=True)
class ColumnProfile(Histogram):
    """`typical` has a few encoded cells. A category's last bin but one is for other levels."""

    typical: list[list[float]]
    importance: float = 0.0
    effective_rows: float | None = None  # how many independent rows its shares are worth


@dataclass(frozen=True)
class RowHashes:
    """The `least` hashes of the training rows, each without its last `shift` bits.

    `hashed_share` of the table was hashed, and `duplicate_share` of those rows have an equal.
    Hashes that `cover_history` match only rows that were given the same history.
    """

    least: np.ndarray
    shift: int
    hashed_share: float
    duplicate_share: float
    cover_history: bool = False


@dataclass(frozen=True)
class Profile:
    """Summaries of so many training `rows`, and of the model's `scores` on held-out ones."""

    rows: int
    columns: list[ColumnProfile]
    hashes: RowHashes
    scores: Histogram

    @property
    def importances(self) -> np.ndarray:
        return np.array([column.importance for column in self.columns])

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            rows=stored["rows"],
            columns=[ColumnProfile(**column) for column in stored["columns"]],
            hashes=RowHashes(**stored["hashes"]),
            scores=Histogram(**stored["scores"]),
        )
