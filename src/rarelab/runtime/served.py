"""A predictor as `mlflow.pyfunc` and MLflow's server call it."""

from typing import Any

from mlflow.exceptions import MlflowException
from mlflow.protos.databricks_pb2 import BAD_REQUEST

from .csv_requests import keep_text_of
from .predictor import Predictor

_OUTPUTS = ("all", "probability", "prediction")


class RequestError(MlflowException, ValueError):
    """The server gives only an `MlflowException`'s own words as its `message`."""


class ServedModel:
    """MLflow's classifier evaluator takes only a model with a single `output`."""

    def __init__(self, predictor: Predictor, output: str) -> None:
        if output not in _OUTPUTS:
            raise ValueError(f"output must be 'probability' or 'prediction', got {output!r}.")
        self._predictor, self._output = predictor, output
        texts = [column["name"] for column in predictor.inputs if column["kind"] != "number"]
        if recipe := predictor.requests.recipe:
            texts += [*recipe.entities, *recipe.ids, recipe.label.name]
        keep_text_of(texts)

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> Any:
        try:
            outputs = self._predictor.predict(model_input, params)
        except ValueError as error:
            raise RequestError(str(error), BAD_REQUEST) from None
        if self._output == "probability" and self._predictor.model.stack:
            return outputs[self._predictor.model.probability_names].to_numpy()
        return outputs if self._output == "all" else outputs[self._output].to_numpy()
