"""The model that users get: raw rows in, `probability` and `prediction` out."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .columns import Column, Encoder, column_positions, magnitudes
from .features import classifier_input, with_encodings
from .fits import Fit
from .ids import is_rounded, with_exact_ids
from .input_check import InputCheck
from .model import Json, Member, Model, read_json
from .reasons import strongest_reasons
from .recipe import Recipe
from .request import Requests
from .scorers import Scorer, as_probability, check_libraries, load_scorer, logit, sigmoid

_CHUNK_CELLS = 1_000_000
logger = logging.getLogger("rarelab.model")


@dataclass(frozen=True)
class ScoredRows:
    """Raw rows with their encoded `values`, and the code of the class `predicted` for each.

    They have `costs` if the model decides by those. Of several classes, `by_class` has each one's
    probability, and `probability` is that of any rare one.
    """

    frame: pd.DataFrame
    values: np.ndarray
    probability: np.ndarray
    predicted: np.ndarray
    costs: np.ndarray | None = None
    by_class: np.ndarray | None = None

    @property
    def flagged(self) -> np.ndarray:
        return self.predicted > 0

    def flagged_at(self, threshold: float) -> np.ndarray:
        return decision_scores(self.probability, self.costs) >= threshold


class Predictor:
    """Scores rows with a model. With no `threads`, large batches use every core."""

    def __init__(self, model: Model, threads: int = 0) -> None:
        self._marks: Column = {"marks": model.marks} if model.marks else {}
        self.model, self.encode = model, Encoder([self._marks | c for c in model.columns])
        self._labels, self.threads = np.array(model.labels), threads
        self._scorers: dict[int, Scorer] = {}

    @cached_property
    def requests(self) -> Requests:
        recipe = Recipe.of_model(self.model)
        return Requests(self.encode, recipe and recipe.for_file(None, self.model.marks))

    def __reduce__(self) -> tuple[type, tuple[Model, int]]:
        return Predictor, (self.model, self.threads)

    @property
    def inputs(self) -> list[Column]:
        """The columns that it learnt from, and any others that hold a row's costs."""
        costs = [cost for cost in self.model.costs or [] if isinstance(cost, dict)]
        return self.model.columns + [c for c in costs if c["name"] not in self.encode.names]

    def predict(self, model_input: Any, params: Json | None = None) -> pd.DataFrame:
        """Score rows, and log what looks wrong with them.

        `params={"threshold": 0.3}` overrides the stored threshold, and `{"reasons": 3}` adds
        each row's strongest reasons. A row whose `is_history` is true gets no score. For several
        classes, a given threshold cuts the probability of any rare one.
        """
        check, params = InputCheck(self.model), params or {}
        cold_start, reasons = bool(params.get("cold_start")), params.get("reasons") or 0
        rows, values = self.requests.read(_as_frame(model_input), cold_start, bool(reasons))
        scored = self.score(rows, check, values)
        outputs = self.outputs(scored, params.get("threshold"), reasons)
        check.refuse_empty_columns()
        check.refuse_lost_levels(scored.values, scored.frame)
        for fault in check.faults():
            logger.warning(fault)
        return outputs

    def score(
        self, frame: pd.DataFrame, check: InputCheck, values: np.ndarray | None = None
    ) -> ScoredRows:
        """Score rows, whose encoded `values` may be known, and count suspect cells in `check`."""
        check.add(values := self.encode(frame) if values is None else values, frame)
        if decision := self.model.decision:
            by_class = self.probabilities(values)
            predicted = decision.predict(by_class)
            return ScoredRows(frame, values, any_rare(by_class), predicted, by_class=by_class)
        probability, costs = self.probability(values), self.costs(frame)
        flagged = decision_scores(probability, costs) >= self.model.threshold
        return ScoredRows(frame, values, probability, flagged.astype(int), costs)

    def outputs(
        self, scored: ScoredRows, threshold: float | None = None, reasons: int = 0
    ) -> pd.DataFrame:
        """Make the columns that users get. A given `threshold` cuts the probability itself."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be between 0 and 1, got {threshold}.")
        if reasons < 0:
            raise ValueError(f"reasons must be 0 or more, got {reasons}.")
        predicted, by_class = scored.predicted, scored.by_class
        if threshold is not None:
            predicted = self.class_if_flagged(scored) * (scored.probability >= threshold)
        columns = [scored.probability] if by_class is None else by_class.T
        outputs = dict(zip(self.model.probability_names, columns, strict=True))
        outputs["prediction"] = self._labels[predicted]
        if reasons:
            explained = np.ones(len(predicted), int) if by_class is None else predicted
            outputs |= self._reasons(scored, explained, reasons)
        return pd.DataFrame(outputs, index=scored.frame.index)

    def class_if_flagged(self, scored: ScoredRows) -> np.ndarray:
        """Return the code that each row gets if a threshold or its rank flags it."""
        if self.model.decision and scored.by_class is not None:
            return self.model.decision.rare_class(scored.by_class)
        return np.ones(len(scored.probability), int)

    def _reasons(self, scored: ScoredRows, codes: np.ndarray, count: int) -> dict[str, np.ndarray]:
        """Give each row the reasons for one class, whose code it has in `codes`."""
        places, parts = [], []
        for code in np.unique(codes) if len(codes) else [1]:
            places.append(rows := np.flatnonzero(codes == code))
            frame, values = scored.frame.iloc[rows], scored.values[rows]
            probability = partial(self._probability_of, code)
            parts.append(strongest_reasons(probability, self.model, frame, values, count))
        order = np.argsort(np.concatenate(places))
        return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}

    def costs(self, frame: pd.DataFrame) -> np.ndarray | None:
        """Each row's cost as a false alarm and as a miss, if the model decides by those."""
        if not self.model.costs:
            return None
        costs = np.empty((len(frame), 2))
        for place, cost in enumerate(self.model.costs):
            if isinstance(cost, dict):
                column = self._marks | cost
                cells = frame.iloc[:, column_positions(frame.columns, [column["name"]])[0]]
                cost = np.nan_to_num(magnitudes(cells, column), nan=column["median"])
            costs[:, place] = cost
        return costs.clip(0)

    def probability(self, values: np.ndarray) -> np.ndarray:
        """The probability of the positive label or of any rare class, for encoded rows."""
        if self.model.stack:
            return any_rare(self.probabilities(values))
        return blended(self.model.members, self.member_scores(values))

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """The probability of each of the model's labels, for encoded rows."""
        if self.model.stack:
            return self.model.stack.probabilities(self.member_scores(values))
        return np.column_stack([1 - (probability := self.probability(values)), probability])

    def _probability_of(self, code: int, values: np.ndarray) -> np.ndarray:
        return self.probabilities(values)[:, code]

    def member_scores(self, values: np.ndarray) -> list[np.ndarray]:
        """Return each member's uncalibrated scores."""
        step = max(_CHUNK_CELLS // (values.shape[1] + 20), 1)
        chunks = [values[start : start + step] for start in range(0, len(values), step)]
        return [
            np.concatenate(
                [np.mean([self._score(fit, c) for fit in member.fits], axis=0) for c in chunks]
                or [np.empty(0)]
            )
            for member in self.model.members
        ]

    def _score(self, fit: Fit, values: np.ndarray) -> np.ndarray:
        if id(fit) not in self._scorers:
            self._scorers[id(fit)] = load_scorer(fit["classifier"], self.threads)
        rows = classifier_input(with_encodings(values, fit), fit)
        return as_probability(self._scorers[id(fit)](rows) + fit["shift"])

    @classmethod
    def load(cls, folder: str | Path) -> "Predictor":
        model = Model.from_json(read_json(folder))
        check_libraries(model.fits)
        return cls(model)


def any_rare(by_class: np.ndarray) -> np.ndarray:
    """Add up the probabilities of all classes but the commonest."""
    return by_class[:, 1:].sum(axis=1).clip(max=1)


def blended(members: list[Member], scores: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """Calibrate each member's scores, and average them by the members' weights."""
    pairs = zip(members, scores, strict=True)
    parts = [member.weight * calibrate(own, member.calibration) for member, own in pairs]
    return np.sum(parts, axis=0).clip(0, 1)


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
    rows = [rows] if is_one_row else rows
    frame = with_exact_ids(pd.DataFrame(rows), lambda: pd.DataFrame(rows, dtype=object))
    # Without a signature to go by, MLflow wraps each cell of a JSON request in an array.
    for name in frame.columns[frame.dtypes == "object"]:
        cells = [cell.item() if isinstance(cell, np.ndarray) else cell for cell in frame[name]]
        column = pd.Series(cells, frame.index)
        frame[name] = pd.Series(cells, frame.index, object) if is_rounded(column) else column
    return frame
