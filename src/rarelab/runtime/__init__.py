"""Everything that a registered model needs in order to predict.

This package is copied into each model, so it imports nothing else of RareLab, and only by
relative names. A model's state is plain data: JSON and arrays, never pickled objects.
"""

from .predictor import Predictor


def _load_pyfunc(folder: str) -> Predictor:
    """MLflow's hook for a `loader_module`."""
    return Predictor.load(folder)
