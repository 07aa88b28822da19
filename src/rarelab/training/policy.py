"""A policy: a sampler, a classifier and their settings. It is plain data, stored as JSON."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rarelab.columns.classes import ALL_CLASSES
from rarelab.dimensions import Params, Shape
from rarelab.samplers.own import is_class_path
from rarelab.training.feature_sets import ALL_FEATURES

# A model fitted on more rows is best stopped later: by this power of the rows, up to a point.
_ROUNDS_POWER, _MOST_GROWTH = 0.35, 3
_TITLES = {
    "lightgbm": "LightGBM",
    "xgboost": "XGBoost",
    "catboost": "CatBoost",
    "random_forest": "random forest",
    "extra_trees": "extra trees",
    "logistic": "logistic regression",
    "mlp": "MLP",
    "decision_tree": "decision tree",
    "knn": "nearest neighbours",
}

KEEP_ALL_ROWS = ("none", "class_weight")  # the samplers that do not resample


@dataclass(frozen=True)
class Policy:
    """`on_reduced_table` only changes what is said of it: its baseline has not seen every row.

    Where a label has several classes, it learns the one `of_class` against the rest, or them all.
    """

    sampler: str
    classifier: str
    sampler_params: Params = field(default_factory=dict)
    classifier_params: Params = field(default_factory=dict)
    on_reduced_table: bool = field(default=False, compare=False)
    of_class: str | None = None

    @property
    def name(self) -> str:
        """As run names have it, in the names that the settings take."""
        return f"{self.sampler} + {self.classifier}{self._for_class}"

    @property
    def is_multiclass(self) -> bool:
        return self.of_class == ALL_CLASSES

    @property
    def _for_class(self) -> str:
        if self.of_class is None:
            return ""
        return " for all classes" if self.is_multiclass else f" for {self.of_class}"

    @property
    def class_param(self) -> Params:
        """Its class as a parameter, if the label has several."""
        return {} if self.of_class is None else {"class": self.of_class}

    @property
    def title(self) -> str:
        """As a sentence has it."""
        return f"{self.classifier_title} {self.sampler_phrase}{self._for_class}"

    @property
    def sampler_phrase(self) -> str:
        if self.sampler == "none":
            return "on the reduced table" if self.on_reduced_table else "without resampling"
        return "with class weights" if self.sampler == "class_weight" else f"with {self.sampler}"

    @property
    def classifier_title(self) -> str:
        return _TITLES.get(self.classifier, self.classifier)

    @property
    def params(self) -> Params:
        """Samplers share their settings' names, so that runs line up in the UI's table."""
        of_classifier = {
            f"{self.classifier}.{name}": v for name, v in self.classifier_params.items()
        }
        return self.sampler_params | of_classifier

    @property
    def qualified_params(self) -> Params:
        """As Optuna has them: the two names, and each setting as OWNER.SETTING."""
        sampler = {f"{self.sampler}.{name}": v for name, v in self.sampler_params.items()}
        classifier = {f"{self.classifier}.{name}": v for name, v in self.classifier_params.items()}
        return {"sampler": self.sampler, "classifier": self.classifier} | sampler | classifier

    @cached_property
    def key(self) -> str:
        return json.dumps(self.describe(), sort_keys=True)

    @property
    def resamples(self) -> bool:
        return self.sampler not in KEEP_ALL_ROWS

    @property
    def is_quick(self) -> bool:
        """Whether its classifier is the few trees that only serve to compare subsets."""
        return "rounds" in self.classifier_params

    @property
    def features(self) -> str:
        """The set of a log's columns that it learns from."""
        return str(self.classifier_params.get("features", ALL_FEATURES))

    @property
    def known_settings(self) -> Params:
        """The sampler's settings, unless it is the user's class, where they may mean anything."""
        return {} if is_class_path(self.sampler) else self.sampler_params

    @property
    def draws(self) -> int:
        return int(self.known_settings.get("draws", 1))

    @property
    def oversamples(self) -> bool:
        return "ratio" in self.known_settings

    def has_sampler_of(self, other: "Policy") -> bool:
        return (self.sampler, self.sampler_params) == (other.sampler, other.sampler_params)

    def with_sampler_of(self, other: "Policy") -> "Policy":
        return replace(self, sampler=other.sampler, sampler_params=other.sampler_params)

    def with_features(self, features: str) -> "Policy":
        return replace(self, classifier_params=self.classifier_params | {"features": features})

    def has_classifier_of(self, other: "Policy") -> bool:
        same_settings = self.classifier_params == other.classifier_params
        return self.classifier == other.classifier and same_settings

    def shape_after(self, shape: Shape) -> Shape:
        """Return the shape that the classifier gets, once rows of this shape are resampled."""
        majority = min(self.known_settings.get("sample_size", shape.majority), shape.majority)
        minority = max(round(self.known_settings.get("ratio", 0) * majority), shape.minority)
        return Shape(minority, majority, shape.width)

    def rounds_factor(self, before: Shape, after: Shape) -> float:
        """Tell by what factor the best number of rounds grows from one table to a larger one."""
        growth = self.shape_after(after).rows / self.shape_after(before).rows
        return min(growth, _MOST_GROWTH) ** _ROUNDS_POWER

    def describe(self) -> dict[str, Any]:
        names = {"sampler": self.sampler, "classifier": self.classifier}
        return self.class_param | names | {"params": self.params}

    @classmethod
    def from_description(cls, described: dict[str, Any]) -> "Policy":
        params = described["params"].items()
        return cls(
            described["sampler"],
            described["classifier"],
            {name: value for name, value in params if "." not in name},
            {name.partition(".")[2]: value for name, value in params if "." in name},
            of_class=described.get("class"),
        )
