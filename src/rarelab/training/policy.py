"""A policy: a sampler, a classifier and their settings. It is plain data, stored as JSON."""

from dataclasses import dataclass, field
from typing import Any

from rarelab.dimensions import Params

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
    "none": "no resampling",
    "class_weight": "class weights",
}


@dataclass(frozen=True)
class Policy:
    sampler: str
    classifier: str
    sampler_params: Params = field(default_factory=dict)
    classifier_params: Params = field(default_factory=dict)

    @property
    def name(self) -> str:
        """As run names have it, in the names that the settings take."""
        return f"{self.sampler} + {self.classifier}"

    @property
    def title(self) -> str:
        """As a sentence has it."""
        return ", ".join(_TITLES.get(name, name) for name in (self.classifier, self.sampler))

    @property
    def params(self) -> Params:
        """Samplers share their settings' names, so that runs line up in the UI's table."""
        own = {f"{self.classifier}.{name}": v for name, v in self.classifier_params.items()}
        return self.sampler_params | own

    @property
    def resamples(self) -> bool:
        return self.sampler not in ("none", "class_weight")

    def describe(self) -> dict[str, Any]:
        return {"sampler": self.sampler, "classifier": self.classifier, "params": self.params}

    @classmethod
    def from_description(cls, described: dict[str, Any]) -> "Policy":
        params = described["params"].items()
        return cls(
            described["sampler"],
            described["classifier"],
            {name: value for name, value in params if "." not in name},
            {name.partition(".")[2]: value for name, value in params if "." in name},
        )
