"""The model that users get: raw rows in, `probability` and `prediction` out."""

import json
import logging
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from .columns import Column, Encoder, State, find_columns, magnitudes
from .features import classifier_input, with_encodings
from .input_check import InputCheck
from .reasons import strongest_reasons
from .scorers import Scorer, check_library, load_scorer, logit, sigmoid

_CHUNK_CELLS = 1_000_000
logger = logging.getLogger("rarelab.model")


class Predictor:
    """A weighted average of members, each one policy's calibrated model."""

    def __init__(self, state: State, threads: int = 0) -> None:
        self._marks: Column = {"marks": state["marks"]} if state.get("marks") else {}
        self.state, self.encode = state, Encoder([self._marks | c for c in state["columns"]])
        self._labels, self.threads = np.array(state["labels"]), threads
        self._scorers: dict[int, Scorer] = {}

    def __reduce__(self) -> tuple[type, tuple[State, int]]:
        return Predictor, (self.state, self.threads)

    @property
    def threshold(self) -> float:
        return float(self.state["threshold"])

    @property
    def inputs(self) -> list[Column]:
        """The columns that it learnt from, and any others that hold a row's costs."""
        costs = [cost for cost in self.state.get("costs") or [] if isinstance(cost, dict)]
        return self.state["columns"] + [c for c in costs if c["name"] not in self.encode.names]

    def predict(self, model_input: Any, params: State | None = None) -> pd.DataFrame:
        """Score rows, and log what looks wrong with them.

        `params={"threshold": 0.3}` overrides the stored threshold, and `{"reasons": 3}` adds
        each row's strongest reasons.
        """
        check, params = InputCheck(self.state), params or {}
        frame = _as_frame(model_input)
        scores = self.score(frame, check, params.get("threshold"), params.get("reasons") or 0)
        check.refuse_empty_columns()
        for fault in check.faults():
            logger.warning(fault)
        return scores

    def score(
        self, frame: pd.DataFrame, check: InputCheck, threshold: float | None, reasons: int = 0
    ) -> pd.DataFrame:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, got {threshold}.")
        if reasons < 0:
            raise ValueError(f"reasons must be 0 or more, got {reasons}.")
        values = self.encode(frame)
        check.add(values, frame)
        probability = self.probability(values)
        if threshold is None:
            flagged = decision_scores(probability, self.costs(frame)) >= self.threshold
        else:
            flagged = probability >= threshold
        scores = {"probability": probability, "prediction": self._labels[flagged.astype(int)]}
        if reasons:
            scores |= strongest_reasons(self.probability, self.state, frame, values, reasons)
        return pd.DataFrame(scores, index=frame.index)

    def costs(self, frame: pd.DataFrame) -> np.ndarray | None:
        """Each row's cost as a false alarm and as a miss, if the model decides by those."""
        if not self.state.get("costs"):
            return None
        costs = np.empty((len(frame), 2))
        for place, cost in enumerate(self.state["costs"]):
            if isinstance(cost, dict):
                column = self._marks | cast(Column, cost)
                cells = frame.iloc[:, find_columns(frame.columns, [column["name"]])[0]]
                cost = np.nan_to_num(magnitudes(cells, column), nan=column["median"])
            costs[:, place] = cost
        return costs.clip(0)

    def probability(self, values: np.ndarray) -> np.ndarray:
        """The probability of the positive label, for rows that are already encoded."""
        average, step = np.zeros(len(values)), max(_CHUNK_CELLS // (values.shape[1] + 20), 1)
        for start in range(0, len(values), step):
            chunk = values[start : start + step]
            for member in self.state["members"]:
                scores = np.mean([self._score(model, chunk) for model in member["models"]], axis=0)
                calibrated = calibrate(scores, member["calibration"])
                average[start : start + step] += member["weight"] * calibrated
        return average.clip(0, 1)

    def _score(self, model: State, values: np.ndarray) -> np.ndarray:
        if id(model) not in self._scorers:
            self._scorers[id(model)] = load_scorer(model["classifier"], self.threads)
        rows = classifier_input(with_encodings(values, model), model)
        return sigmoid(self._scorers[id(model)](rows) + model["shift"])

    def save(self, folder: str | Path) -> None:
        arrays: dict[str, Any] = {}

        def set_aside(array: Any) -> State:
            if not isinstance(array, np.ndarray):
                raise TypeError(f"{type(array).__name__} cannot be stored without a pickle.")
            arrays[name := f"a{len(arrays)}"] = array
            return {"$array": name}

        Path(folder, "model.json").write_text(json.dumps(self.state, default=set_aside))
        np.savez(Path(folder, "arrays.npz"), allow_pickle=False, **arrays)

    @classmethod
    def load(cls, folder: str | Path) -> "Predictor":
        with np.load(Path(folder, "arrays.npz"), allow_pickle=False) as arrays:
            predictor = cls(
                json.loads(
                    Path(folder, "model.json").read_text(),
                    object_hook=lambda item: arrays[item["$array"]] if "$array" in item else item,
                )
            )
        for member in predictor.state["members"]:
            for model in member["models"]:
                check_library(model["classifier"])
        return predictor


def calibrate(scores: np.ndarray, calibration: list[float]) -> np.ndarray:
    slope, intercept = calibration
    return sigmoid(slope * logit(scores) + intercept)


def decision_scores(probability: np.ndarray, costs: np.ndarray | None) -> np.ndarray:
    """What the threshold cuts. With costs by row it passes 0.5 where a flag is the cheaper bet."""
    if costs is None:
        return probability
    if_cleared, if_flagged = probability * costs[:, 1], (1 - probability) * costs[:, 0]
    return if_cleared / (if_cleared + if_flagged + 1e-300)


def _as_frame(rows: Any) -> pd.DataFrame:
    """Whatever MLflow's routes hand over: a frame, records, columns, or one row."""
    if isinstance(rows, pd.DataFrame):
        return rows
    is_one_row = isinstance(rows, dict) and all(np.ndim(cell) == 0 for cell in rows.values())
    frame = pd.DataFrame([rows] if is_one_row else rows)
    # Without a signature to go by, MLflow wraps each cell of a JSON request in an array.
    for name in frame.columns[frame.dtypes == "object"]:
        frame[name] = [c.item() if isinstance(c, np.ndarray) else c for c in frame[name]]
    return frame
