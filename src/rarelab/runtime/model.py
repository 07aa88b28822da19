"""A model as plain data, and its two files: JSON, and the arrays that the JSON refers to."""

import json
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from .card import Card, Profile
from .classes import Decision, Stack
from .columns import Column
from .fits import Fit

Json = dict[str, Any]
StoredCost = float | Column  # a number, or the column that holds each row's


@dataclass(frozen=True)
class Member:
    """One policy's part in a model: a fit for each draw of its sampler, averaged and calibrated."""

    policy: Json
    weight: float
    calibration: list[float]  # a slope and an intercept, in log-odds
    fits: list[Fit]
    fitted_samplers: list[Json]


@dataclass(frozen=True)
class Model:
    """A weighted average of members, with all that is needed to read rows and to judge it.

    For several classes, a `stack` replaces the average, and a `decision` the threshold.
    """

    format_version: int
    columns: list[Column]
    labels: list[Any]  # the negative one and the positive one, or the commonest and the others
    members: list[Member]
    threshold: float = 0.5
    costs: list[StoredCost] | None = None  # of a false alarm and of a miss, if they differ by row
    history: Json | None = None  # the recipe of its history columns
    marks: list[str | None] | None = None  # the decimal and the thousands mark of its table
    classes: list[str | float] | None = None  # the labels that its table had, if they are known
    settings: Json = field(default_factory=dict)
    plan_id: str | None = None
    card: Card = field(default_factory=Card)
    profile: Profile | None = None
    stack: Stack | None = None
    decision: Decision | None = None

    @property
    def positive(self) -> str | None:
        """The positive label as a setting has it. Among several classes there is none."""
        return None if self.stack else str(self.labels[1])

    @property
    def one_threshold(self) -> float | None:
        """The cut on the probability, unless each row's costs or several classes' cuts decide."""
        return None if self.costs or self.stack else float(self.threshold)

    @property
    def probability_names(self) -> list[str]:
        """The output columns that hold probabilities."""
        return [f"probability_{label}" for label in self.labels] if self.stack else ["probability"]

    @property
    def fits(self) -> list[Fit]:
        return [fit for member in self.members for fit in member.fits]

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        parts: Json = {
            "members": [Member(**member) for member in stored["members"]],
            "card": Card.from_json(stored["card"]),
            "stack": stored.get("stack") and Stack(**stored["stack"]),
            "decision": stored.get("decision") and Decision(**stored["decision"]),
            "profile": stored["profile"] and Profile.from_json(stored["profile"]),
        }
        return cls(**stored | parts)

    def save(self, folder: str | Path) -> None:
        arrays: dict[str, Any] = {}

        def as_json(part: Any) -> Json:
            if is_dataclass(part):
                return vars(part)
            if not isinstance(part, np.ndarray):
                raise TypeError(f"{type(part).__name__} cannot be stored without a pickle.")
            arrays[name := f"a{len(arrays)}"] = part
            return {"$array": name}

        Path(folder, "model.json").write_text(json.dumps(self, default=as_json))
        np.savez(Path(folder, "arrays.npz"), allow_pickle=False, **arrays)


def read_json(folder: str | Path) -> Json:
    """Read a saved model's JSON, with each array in its place."""
    with np.load(Path(folder, "arrays.npz"), allow_pickle=False) as arrays:
        stored: Json = json.loads(
            Path(folder, "model.json").read_text(),
            object_hook=lambda item: arrays[item["$array"]] if "$array" in item else item,
        )
    return stored
