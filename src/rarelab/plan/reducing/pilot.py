"""The pilot: a small model that tells which rows of a long table are hard to classify.

It scores every row, so it is an XGBoost, which scores twice as fast as a LightGBM of its size.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rarelab.columns.encoding import learn_encodings
from rarelab.columns.rows import Rows
from rarelab.runtime.columns import Column
from rarelab.runtime.features import with_encodings
from rarelab.runtime.fits import Encodings, XgBoost
from rarelab.runtime.scorers import Scorer, load_scorer
from rarelab.samplers.view import evenly_spaced

_ROUNDS = 40
_SETTINGS = {
    "objective": "binary:logistic",
    "max_depth": 4,
    "eta": 0.4,
    "reg_lambda": 5,
    "max_delta_step": 2,  # at this rate, unbounded steps diverge on a rare label
    "min_child_weight": 0.01,
    "max_bin": 255,
    "nthread": 1,
}
_MOST_RARE_ROWS = 20_000
_MOST_COLUMNS_A_TREE = 60


@dataclass(frozen=True)
class Pilot:
    """Maps encoded rows to the log-odds of any class but 0, up to a constant."""

    encodings: Encodings
    classifier: XgBoost

    @classmethod
    def fit(cls, rows: Rows, columns: list[Column], seed: int) -> "Pilot":
        import xgboost

        rows = replace(rows, y=np.sign(rows.y))
        encoded, encodings = learn_encodings(rows, columns, seed)
        kinds = ["c" if is_category else "q" for is_category in encoded.categorical]
        matrix = xgboost.DMatrix(
            encoded.values, rows.y, feature_types=kinds, enable_categorical=True, nthread=1
        )
        varied = {"seed": seed, "colsample_bytree": min(_MOST_COLUMNS_A_TREE / len(kinds), 1)}
        booster = xgboost.train(_SETTINGS | varied, matrix, _ROUNDS)
        return cls(
            encodings, {"kind": "xgboost", "bytes": np.frombuffer(booster.save_raw(), np.uint8)}
        )

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return self._scorer(with_encodings(values, self.encodings))

    def __getstate__(self) -> dict[str, Any]:
        return {"encodings": self.encodings, "classifier": self.classifier}

    @cached_property
    def _scorer(self) -> Scorer:
        return load_scorer(self.classifier, threads=1)


def rows_for_pilot(y: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Pick the rows that a pilot learns from. Others remain, to show how it scores unseen rows."""
    rare, common = among[y[among] > 0], among[y[among] == 0]
    if y.max() == 1 and len(common) <= len(rare):
        rare, common = common, rare
    chosen = [evenly_spaced(rare, _MOST_RARE_ROWS), evenly_spaced(common, 2 * len(common) // 3)]
    return np.sort(np.concatenate(chosen))
