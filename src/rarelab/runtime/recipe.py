"""What a model stores in order to compute the same history features again.

A feature of a row at time t looks at its entity's rows in one window. For counts and means those
are from t - window up to, but without, t. A window of labels is as long, and ends `label_delay`
earlier.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Literal

import numpy as np

from .clock import Clock
from .columns import Column
from .model import Json, Model
from .spellings import EPOCH

Measure = Literal[
    "rows",
    "since previous",
    "mean",
    "ratio",
    "difference",
    "positives",
    "rate",
    "since positive",
    "since negative",
    "hour",
    "weekday",
    "days from",
]
_OF_LABELS = ("positives", "rate", "since positive", "since negative")
_NAMES: dict[Measure, str] = {
    "rows": "{entity}'s rows, {window}",
    "since previous": "{unit} since {entity}'s previous row",
    "mean": "{entity}'s mean {column}, {window}",
    "ratio": "{column} / {entity}'s mean, {window}",
    "difference": "{column} minus {entity}'s mean, {window}",
    "positives": "{entity}'s positives, {window}",
    "rate": "{entity}'s positive rate, {window}",
    "since positive": "{unit} since {entity}'s last positive",
    "since negative": "{unit} since {entity}'s last negative",
    "hour": "hour of {time}",
    "weekday": "weekday of {time}",
    "days from": "days from {column} to {time}",
}


@dataclass(frozen=True)
class Feature:
    """One history column. Without an `entity`, it needs only the row itself.

    Where a label has several classes, all rare ones are positives, or only the one with a `code`.
    """

    name: str
    measure: Measure
    entity: str | None = None
    window: int = 0
    column: str | None = None
    code: int | None = None

    @classmethod
    def named(
        cls,
        clock: Clock,
        measure: Measure,
        entity: str | None = None,
        window: int = 0,
        column: str | None = None,
    ) -> "Feature":
        span = clock.span_in_words(window)
        name = _NAMES[measure].format(
            entity=entity,
            column=column,
            time=clock.column["name"],
            window=span if clock.has_dates or clock.period else f"window {span}",
            unit="days" if clock.has_dates else f"{clock.period}s" if clock.period else "time",
        )
        return cls(name, measure, entity, window, column)

    def of_class(self, code: int, name: str) -> "Feature":
        return replace(self, name=f"{self.name}, of {name}", code=code)

    @property
    def uses_labels(self) -> bool:
        return self.measure in _OF_LABELS

    @property
    def is_count(self) -> bool:
        """Whether a row without history has 0 here. Any other feature is then empty."""
        return self.measure in ("rows", "positives")


def without_history(features: list[Feature], rows: int) -> np.ndarray:
    """Return the features of so many rows that have no past."""
    return np.tile(np.array([0 if f.is_count else np.nan for f in features], "f4"), (rows, 1))


@dataclass(frozen=True)
class LabelColumn:
    """The label's column, its classes and the positive one, each as a `loose_key`.

    Without a positive one, the classes are in the order of their codes.
    """

    name: str
    classes: list[str | float]
    positive: str | float | None

    def code(self, key: str | float) -> int:
        return self.classes.index(key) if self.positive is None else int(key == self.positive)


@dataclass(frozen=True)
class Recipe:
    """All spans are in the clock's ticks. Without a `label_delay`, no feature uses labels.

    `columns` are the log's own columns that the model reads, and `ids` those that number its rows.
    Together they tell whether two files have the same row. `step` is the usual distance between
    two times of the training log, and `pause` the longest. `start` is that log's first time, or its
    history's.
    """

    clock: Clock
    entities: list[str]
    columns: list[Column]
    ids: list[str]
    na_values: list[str]
    label: LabelColumn
    label_delay: int | None
    step: int
    pause: int
    features: list[Feature]
    start: int | None = field(default=None, compare=False)

    @classmethod
    def of_model(cls, model: Model) -> "Recipe | None":
        return cls.from_json(model.history) if model.history else None

    @classmethod
    def from_json(cls, stored: Json) -> "Recipe":
        parts: Json = {
            "clock": Clock(**stored["clock"]),
            "label": LabelColumn(**stored["label"]),
            "features": [Feature(**feature) for feature in stored["features"]],
        }
        return cls(**stored | parts)

    def as_json(self) -> Json:
        return asdict(self)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def needed_columns(self) -> list[str]:
        read = [column["name"] for column in self.columns]
        return list(dict.fromkeys([self.clock.column["name"], *self.entities, *read]))

    @property
    def averaged(self) -> list[str]:
        """The columns of which an entity's earlier rows give a mean."""
        return list(dict.fromkeys(f.column for f in self.features if f.entity and f.column))

    @property
    def reach(self) -> int:
        """The age of the oldest row that any feature looks at."""
        return max(self.ages(feature)[1] for feature in self.features)

    @property
    def looks_back(self) -> int:
        """The longest window with any label's delay before it: `reach` as a round number."""
        return max(
            feature.window + (self.label_delay or 0) * feature.uses_labels
            for feature in self.features
        )

    def reach_in_words(self) -> str:
        span = self.clock.span_in_words(self.looks_back)
        if self.clock.has_dates or self.clock.period:
            return f"the {span} before"
        return f"up to {span} earlier in {self.clock.column['name']!r}"

    def ages(self, feature: Feature) -> tuple[int, int]:
        """Return the least and the greatest age of the rows that a feature looks at.

        The least is never 0, so that no row sees itself or another row of the same time.
        """
        youngest = max(self.label_delay or 0, 1) if feature.uses_labels else 1
        return youngest, youngest + feature.window - 1

    @property
    def origins(self) -> dict[str, str]:
        """The column, or else the entity or the time, that each feature is made of."""
        time = self.clock.column["name"]
        return {feature.name: feature.column or feature.entity or time for feature in self.features}

    def of_entity(self, entity: str | None) -> list[Feature]:
        return [feature for feature in self.features if feature.entity == entity]

    def with_target(self, name: str | None) -> "Recipe":
        return replace(self, label=replace(self.label, name=name or self.label.name))

    def with_suffix(self, suffix: str) -> "Recipe":
        features = [replace(feature, name=feature.name + suffix) for feature in self.features]
        return replace(self, features=features)

    def for_file(self, date_format: str | None, marks: list[str | None] | None) -> "Recipe":
        """Return the recipe for files whose dates or numbers are written in another way."""

        def changed(column: Column) -> Column:
            if column["kind"] == "date" and date_format and column["format"] != EPOCH:
                return column | {"format": date_format}
            return {"marks": marks, **column} if column["kind"] == "number" and marks else column

        clock = replace(self.clock, column=changed(self.clock.column))
        return replace(self, clock=clock, columns=[*map(changed, self.columns)])
