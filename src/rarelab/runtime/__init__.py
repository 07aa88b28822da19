"""Everything that a registered model needs in order to predict.

This package is copied into each model, so it imports nothing else of RareLab, and only by
relative names. A model is plain data: JSON and arrays, never pickled objects.
"""

from typing import Any

from .predictor import Predictor


def _load_pyfunc(folder: str, model_config: dict[str, Any] | None = None) -> Any:
    """MLflow's hook for a `loader_module`."""
    from .served import ServedModel  # the rest of this package is used without MLflow too

    return ServedModel(Predictor.load(folder), (model_config or {}).get("output", "all"))
