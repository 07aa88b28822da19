"""What a sampler kept and which columns a model uses, for the report. Both use the first fold."""

import time
from dataclasses import dataclass

import numpy as np

from rarelab.model.curve import best_score
from rarelab.model.fit import draw
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Policy
from rarelab.runtime.predictor import Predictor
from rarelab.samplers.view import evenly_spaced

SHOWN_COLUMNS = 10
_POINTS_A_GROUP = 600
_SHIFT_ROWS = 4_000
_SHUFFLED_COLUMNS = 40


@dataclass(frozen=True)
class Portrait:
    """`points` are on the first two principal components; `shifts` are by encoded column."""

    policy: Policy
    points: dict[str, np.ndarray]
    cluster_sizes: np.ndarray | None
    quotas: np.ndarray | None
    shifts: np.ndarray


def portrait(folds: FoldSet, policy: Policy) -> Portrait:
    fold = folds.fold(0)
    population, resample = fold.population, draw(fold, policy)
    values, own = population.columns.values, population.rows(resample.label)
    names = ("negatives", "positives")
    made = values[:0] if resample.synthetic is None else resample.synthetic
    groups = {
        f"dropped {names[resample.label]}": np.delete(own, resample.kept),
        names[1 - resample.label]: population.rows(1 - resample.label),
        f"kept {names[resample.label]}": own[np.unique(resample.kept)],
    }
    shown = {name: values[evenly_spaced(rows, _POINTS_A_GROUP)] for name, rows in groups.items()}
    shown["new rows"] = evenly_spaced(made, _POINTS_A_GROUP)
    # Drawn in, so that a few far rows do not set the axes and crush the rest.
    points = {name: np.arcsinh(population.view().apply(rows)) for name, rows in shown.items()}
    everything = np.vstack(list(points.values()))
    centre = everything.mean(axis=0)
    axes = np.linalg.svd(everything - centre, full_matrices=False)[2][:2].T
    axes = np.pad(axes, [(0, 0), (0, 2 - axes.shape[1])])

    places = evenly_spaced(np.arange(len(resample.kept) + len(made)), _SHIFT_ROWS)
    is_kept = places < len(resample.kept)
    after = [
        values[own[resample.kept[places[is_kept]]]],
        made[places[~is_kept] - len(resample.kept)],
    ]
    return Portrait(
        policy,
        {name: (rows - centre) @ axes for name, rows in points.items() if len(rows)},
        resample.facts.get("cluster_sizes"),
        resample.facts.get("quotas"),
        _shifts(values[evenly_spaced(own, _SHIFT_ROWS)], np.vstack(after), fold.train.categorical),
    )


def _shifts(before: np.ndarray, after: np.ndarray, categorical: np.ndarray) -> np.ndarray:
    """The share of rows that would have to change their decile or level."""
    shifts = []
    for column, is_category in enumerate(categorical):
        ordered = np.sort(before[:, column])
        edges = np.unique(ordered if is_category else evenly_spaced(ordered, 11)[:-1])
        shares = [
            np.bincount(np.searchsorted(edges, rows[:, column]), minlength=len(edges) + 1)
            / len(rows)
            for rows in (before, after)
        ]
        shifts.append(np.abs(shares[0] - shares[1]).sum() / 2)
    return np.array(shifts)


def importance(
    folds: FoldSet, model: Predictor, names: list[str], seconds: float
) -> dict[str, float]:
    """The fall in PR-AUC when a column is shuffled, on a sample of the validation rows.

    `model` was fitted on the first fold; `names` gives each encoded column's own column.
    """
    deadline, rng = time.monotonic() + seconds, np.random.default_rng(folds.seed)
    held_out, y = folds.splits[0].held_out, folds.held_out_labels(0)
    rows = np.concatenate([evenly_spaced(held_out[y == c], n) for c, n in ((0, 1_500), (1, 300))])
    values, y = folds.values[rows], folds.y[rows]
    probability = model.probability(values)
    unshuffled = best_score(y, probability, "pr_auc")
    # On a wide table, only the columns that follow the score most closely are tried.
    centred = np.nan_to_num(values).astype(float)
    centred -= centred.mean(axis=0)
    closeness = np.abs(probability @ centred) / (np.linalg.norm(centred, axis=0) + 1e-12)
    falls: dict[str, float] = {}
    for name in list(dict.fromkeys(names[i] for i in np.argsort(-closeness)))[:_SHUFFLED_COLUMNS]:
        columns, shuffled = np.array(names) == name, values.copy()
        shuffled[:, columns] = values[:, columns][rng.permutation(len(values))]
        falls[name] = unshuffled - best_score(y, model.probability(shuffled), "pr_auc")
        if time.monotonic() > deadline and len(falls) >= SHOWN_COLUMNS:
            break
    return falls
