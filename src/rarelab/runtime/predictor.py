"""The model that users get: raw rows in, `probability` and `prediction` out."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .features import State, dense, encode, with_level_rates
from .scorers import Scorer, load_scorer, logit, sigmoid

FORMAT_VERSION = 1
_CHUNK_ROWS = 50_000


class Predictor:
    """A weighted average of members, each a calibrated average of one policy's fold models."""

    def __init__(self, state: State) -> None:
        if state["format_version"] > FORMAT_VERSION:
            raise ValueError(f"Model format {state['format_version']} needs a newer RareLab.")
        self._state = state
        self._scorers: dict[int, Scorer] = {}

    def __reduce__(self) -> tuple[type, tuple[State]]:
        return Predictor, (self._state,)

    @property
    def threshold(self) -> float:
        return float(self._state["threshold"])

    @property
    def state(self) -> State:
        return self._state

    def predict(self, model_input: Any, params: State | None = None) -> pd.DataFrame:
        """Score rows. `params={"threshold": 0.3}` overrides the stored threshold."""
        threshold = (params or {}).get("threshold", self.threshold)
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, got {threshold}.")
        frame = pd.DataFrame(model_input).rename(columns=lambda name: str(name).strip())
        probability = self.probability(encode(frame, self._state["columns"]))
        labels = np.array(self._state["labels"])[(probability >= threshold).astype(int)]
        return pd.DataFrame({"probability": probability, "prediction": labels}, index=frame.index)

    def probability(self, values: np.ndarray) -> np.ndarray:
        """The probability of the positive label, for rows that are already encoded."""
        average = np.zeros(len(values))
        for start in range(0, len(values), _CHUNK_ROWS):
            chunk = values[start : start + _CHUNK_ROWS]
            for member in self._state["members"]:
                scores = np.mean([self._score(model, chunk) for model in member["models"]], axis=0)
                calibrated = calibrate(scores, member["calibration"])
                average[start : start + _CHUNK_ROWS] += member["weight"] * calibrated
        return average.clip(0, 1)

    def _score(self, model: State, values: np.ndarray) -> np.ndarray:
        if id(model) not in self._scorers:
            self._scorers[id(model)] = load_scorer(model["classifier"])
        rows = with_level_rates(values, model["level_rates"])
        if model["scaling"] is not None:
            rows = dense(rows, model["scaling"])
        return sigmoid(self._scorers[id(model)](rows) + model["shift"])

    def save(self, folder: str | Path) -> None:
        arrays: dict[str, Any] = {}

        def set_aside(array: np.ndarray) -> State:
            arrays[name := f"a{len(arrays)}"] = array
            return {"$array": name}

        Path(folder, "model.json").write_text(json.dumps(self._state, default=set_aside))
        np.savez(Path(folder, "arrays.npz"), allow_pickle=False, **arrays)

    @classmethod
    def load(cls, folder: str | Path) -> "Predictor":
        with np.load(Path(folder, "arrays.npz"), allow_pickle=False) as arrays:
            return cls(
                json.loads(
                    Path(folder, "model.json").read_text(),
                    object_hook=lambda item: arrays[item["$array"]] if "$array" in item else item,
                )
            )


def calibrate(scores: np.ndarray, calibration: list[float]) -> np.ndarray:
    slope, intercept = calibration
    return sigmoid(slope * logit(scores) + intercept)
