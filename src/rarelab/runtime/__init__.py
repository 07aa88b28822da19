"""Everything that a registered model needs in order to predict.

This package is copied into each model, so it imports nothing else of RareLab, and only by
relative names. A model is plain data: JSON and arrays, never pickled objects.
"""

from typing import Any

from .csv_requests import keep_text_of
from .predictor import Predictor


class _OneColumn:
    """MLflow's classifier evaluator takes only a model with a single output."""

    def __init__(self, predictor: Predictor, column: str) -> None:
        if column not in ("probability", "prediction"):
            raise ValueError(f"output must be 'probability' or 'prediction', got {column!r}.")
        self._predictor, self._column = predictor, column

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> Any:
        return self._predictor.predict(model_input, params)[self._column].to_numpy()


def _load_pyfunc(folder: str, model_config: dict[str, Any] | None = None) -> Any:
    """MLflow's hook for a `loader_module`."""
    predictor, column = Predictor.load(folder), (model_config or {}).get("output", "all")
    keep_text_of(c["name"] for c in predictor.inputs if c["kind"] != "number")
    return predictor if column == "all" else _OneColumn(predictor, column)
