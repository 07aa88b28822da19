"""Measuring whether random folds flatter a model, against folds by an id or by blocks of time."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.columns.hashes import mixed
from rarelab.columns.kinds import find_kind
from rarelab.errors import InputError
from rarelab.measures.curve import best_score
from rarelab.plan.splitting.copies import find_copies
from rarelab.plan.splitting.split_candidates import SplitCandidate
from rarelab.runtime.cells import PLAIN, parse_numbers, without
from rarelab.runtime.clock import times_or_nan

_FOLDS = 4
_MOST_RARE_ROWS, _MOST_COMMON_ROWS, _MOST_COLUMNS = 1_500, 6_000, 40
_LEAST_GROUPS = 300
_RESAMPLES = 30
# A loss matters from this share of the higher score on, or from this much PR-AUC on.
_LEAST_SHARE_LOST, _LARGE_LOSS = 0.2, 0.1
_ROUNDS = 30
# Deep trees with small leaves, so that it can learn by heart whatever a search's model could.
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.25,
    "num_leaves": 40,
    "min_child_samples": 3,
    "reg_lambda": 1,
    "min_data_per_group": 3,
    "cat_smooth": 3,
    "cat_l2": 3,
    "max_bin": 511,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class FoldComparison:
    """A quick model's PR-AUC on two kinds of folds."""

    usual: float
    stricter: float
    standard_error: float

    def shows_flattery(self, share_of_loss: float = 1.0, errors: float = 2.0) -> bool:
        """Tell whether the loss is over this share of one that matters, and so many errors."""
        matters = share_of_loss * min(_LEAST_SHARE_LOST * self.usual, _LARGE_LOSS)
        return self.usual - self.stricter > max(matters, errors * self.standard_error)


class QuickModel:
    """Scores one small LightGBM on any folds of a sample of the table."""

    def __init__(
        self,
        features: pd.DataFrame,
        y: np.ndarray,
        weights: np.ndarray | None,
        whole: SplitCandidate | None,
        na_values: list[str],
        date_format: str | None,
        seed: int,
    ) -> None:
        """The sample keeps the groups of `whole` together, where that is an id."""
        rows = _sample(y, whole, seed)
        # Copies stay on one side of a random split too.
        if (copies := find_copies(features.iloc[rows], y[rows])) is not None:
            rows = rows[np.sort(np.unique(copies, return_index=True)[1])]
        weights = np.ones(len(y)) if weights is None else weights
        self._rows, self._y, self._seed = rows, y[rows], seed
        totals = np.bincount(y, weights) / np.bincount(self._y, weights[rows])
        self._weights = weights[rows] * totals[self._y]
        self._columns = _encoded(features.iloc[rows], na_values, date_format)
        self._known: dict[tuple[bytes, str | None], np.ndarray] = {}

    def compare(
        self, stricter: SplitCandidate, usual: SplitCandidate | None = None, blocks: int = 0
    ) -> FoldComparison:
        """Compare the folds by one column with random folds, or with those by another.

        A time is cut into so many `blocks`.
        """
        left_out = None if stricter.is_surely_an_id else stricter.name
        both = [self._held_out_scores(by, blocks, left_out) for by in (usual, stricter)]
        is_scored = ~np.isnan(both).any(axis=0)
        y, weights = self._y[is_scored], self._weights[is_scored]
        if not 0 < y.sum() < len(y):
            return FoldComparison(0, 0, 0)

        def pr_aucs(weights: np.ndarray) -> list[float]:
            return [best_score(y, scores[is_scored], "pr_auc", weights) for scores in both]

        draws = np.random.default_rng(self._seed).exponential(size=(_RESAMPLES, len(y)))
        error = float(np.diff([pr_aucs(weights * draw) for draw in draws]).std())
        usual_score, stricter_score = pr_aucs(weights)
        return FoldComparison(usual_score, stricter_score, error)

    def _dealt(self, codes: np.ndarray) -> np.ndarray:
        """Deal groups into the folds in turn, by their number of positives."""
        codes = pd.factorize(codes)[0]
        positives = np.bincount(codes, self._y)
        order = np.lexsort((mixed(np.arange(len(positives)), self._seed), positives))
        return (np.argsort(order) % _FOLDS)[codes]

    def _held_out_scores(
        self, by: SplitCandidate | None, blocks: int, left_out: str | None
    ) -> np.ndarray:
        values = by.values[self._rows] if by else self._rows
        folds = _blocks(values, blocks) if by and by.kind == "time" else self._dealt(values)
        if (key := (folds.tobytes(), left_out)) not in self._known:
            self._known[key] = self._cross_validated(folds, left_out)
        return self._known[key]

    def _cross_validated(self, folds: np.ndarray, left_out: str | None) -> np.ndarray:
        import lightgbm

        columns = [column for column in self._columns if column.name != left_out]
        scores = np.full(len(self._y), np.nan)
        if not columns:
            return scores
        values = np.column_stack([column.values for column in columns])
        categorical = [place for place, column in enumerate(columns) if column.is_category]
        data = lightgbm.Dataset(values, self._y, categorical_feature=categorical, params=_SETTINGS)
        for fold in np.unique(folds[folds >= 0]):
            if len(train := np.flatnonzero(folds != fold)):
                model = lightgbm.train(_SETTINGS, data.subset(train.tolist()), _ROUNDS)
                scores[folds == fold] = model.predict(values[folds == fold], num_threads=1)
        return scores


def _blocks(times: np.ndarray, count: int) -> np.ndarray:
    """Deal whole blocks of time into the folds in turn. The first and the last are never held out.

    A smooth effect then loses nothing, and a bad spell loses everything (Roberts and others, 2017).
    """
    edges = np.quantile(times, np.linspace(0, 1, count + 1)[1:-1], method="higher")
    blocks = np.unique(np.searchsorted(edges, times, side="right"), return_inverse=True)[1]
    return np.where((blocks == 0) | (blocks == blocks.max()), -1, blocks % _FOLDS)


def _sample(y: np.ndarray, whole: SplitCandidate | None, seed: int) -> np.ndarray:
    """Sample each class. Small groups are first sampled whole, so that their rows still meet."""
    rare, rows = np.bincount(y).argmin(), np.arange(len(y))
    share = _MOST_RARE_ROWS / np.count_nonzero(y == rare)
    if whole and whole.kind == "group" and share * whole.values.max() >= _LEAST_GROUPS:
        rows = rows[mixed(whole.values, seed, "groups") / 2**64 < share]
    rows = np.random.default_rng(seed).permutation(rows)
    kept = [rows[y[rows] == rare][: 2 * _MOST_RARE_ROWS], rows[y[rows] != rare][:_MOST_COMMON_ROWS]]
    return np.sort(np.concatenate(kept))


@dataclass(frozen=True)
class _Column:
    name: str
    values: np.ndarray
    is_category: bool = False


def _encoded(sample: pd.DataFrame, na_values: list[str], date_format: str | None) -> list[_Column]:
    """Read the columns roughly. Of a wide table, those with the most values tell rows apart."""
    columns = []
    for name, cells in sample.items():
        with suppress(InputError):
            kind = find_kind(cells := without(cells, na_values), date_format, [])
            if isinstance(kind, str):
                continue
            if kind["kind"] == "date":
                days = times_or_nan(cells, kind)
                columns += [
                    _Column(name, part)
                    for part in (days, days % 365.25 // 30.44, days // 1 % 7, days % 1)
                ]
            elif kind["kind"] == "number":
                columns.append(_Column(name, parse_numbers(cells, kind.get("marks", PLAIN))[0]))
            else:
                codes = pd.factorize(cells, use_na_sentinel=False)[0]
                is_single = np.bincount(codes)[codes] == 1  # such levels only cost time
                columns.append(_Column(name, pd.factorize(np.where(is_single, -1, codes))[0], True))
    return sorted(columns, key=lambda column: -len(pd.unique(column.values)))[:_MOST_COLUMNS]
