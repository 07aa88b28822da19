"""Search samplers and classifiers for a table with a rare label."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rarelab import measures
    from rarelab.api import backtest, compare, evaluate, predict, retrain, search
    from rarelab.errors import RareLabError
    from rarelab.estimators import RareLabClassifier
    from rarelab.resampled import ResampledClassifier
    from rarelab.samplers.cssmc import CSSMC
    from rarelab.samplers.entropy import EntropyOverSampler, EntropyUnderSampler
    from rarelab.samplers.hard_negative import HardNegativeSampler
    from rarelab.tracking.history import add_history
    from rarelab.tracking.loading import load_policy

__version__ = "0.1.0"
__all__ = [
    "CSSMC",
    "EntropyOverSampler",
    "EntropyUnderSampler",
    "HardNegativeSampler",
    "RareLabClassifier",
    "RareLabError",
    "ResampledClassifier",
    "add_history",
    "backtest",
    "compare",
    "evaluate",
    "load_policy",
    "measures",
    "predict",
    "retrain",
    "search",
]

# Imported on first use, so that a sampler costs neither MLflow nor Optuna.
_HOMES = {
    "CSSMC": "samplers.cssmc",
    "EntropyOverSampler": "samplers.entropy",
    "EntropyUnderSampler": "samplers.entropy",
    "HardNegativeSampler": "samplers.hard_negative",
    "RareLabError": "errors",
    "RareLabClassifier": "estimators",
    "ResampledClassifier": "resampled",
    "add_history": "tracking.history",
    "load_policy": "tracking.loading",
    **dict.fromkeys(["backtest", "compare", "evaluate", "predict", "retrain", "search"], "api"),
}

# `rarelab.search` is the function. Python binds a package's name only when it first imports it,
# so importing the package `search` here and unbinding it leaves the name to the function.
import_module("rarelab.search")
del globals()["search"]


def __getattr__(name: str) -> Any:
    if name == "measures":
        return import_module("rarelab.measures")
    if name in _HOMES:
        return getattr(import_module(f"rarelab.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'rarelab' has no attribute {name!r}")


def __dir__() -> list[str]:
    """Let a notebook complete the names that have not been imported yet."""
    return [*__all__, "__version__"]
