"""What a sampler kept and each column's importance to a model."""

import time
from dataclasses import dataclass

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.evaluation.candidates import Candidate
from rarelab.evaluation.dependence import Dependence
from rarelab.runtime.columns import places
from rarelab.runtime.predictor import Predictor
from rarelab.samplers.view import evenly_spaced
from rarelab.training.fit import draw
from rarelab.training.folds import Fold
from rarelab.training.policy import Policy

SHOWN_COLUMNS = 10
_POINTS_A_GROUP = 600
_SHIFT_ROWS = 4_000
_SHUFFLED_COLUMNS = 60
_IMPORTANCE_NEGATIVES, _IMPORTANCE_POSITIVES = 400, 150


@dataclass(frozen=True)
class ResamplingPlotData:
    """`points` are on the first two principal components; `shifts` are by encoded column."""

    policy: Policy
    points: dict[str, np.ndarray]
    cluster_sizes: np.ndarray | None
    quotas: np.ndarray | None
    shifts: np.ndarray


@dataclass(frozen=True)
class Diagnostics:
    """`importance` is by the model's role, and then by column.

    `candidates` holds, by trial number and fold, those that its own classifier scored.
    `dependence` is the winner's.
    """

    resampling: ResamplingPlotData | None
    importance: dict[str, dict[str, float]]
    candidates: dict[tuple[int, int], list[Candidate]]
    dependence: list[Dependence]


def resampling_plot_data(fold: Fold, policy: Policy) -> ResamplingPlotData:
    population, resample = fold.population, draw(fold, policy)
    values, class_rows = population.columns.values, population.rows(resample.label)
    names = ("negatives", "positives")
    made = values[:0] if resample.synthetic is None else resample.synthetic
    groups = {
        f"dropped {names[resample.label]}": np.delete(class_rows, resample.kept),
        names[1 - resample.label]: population.rows(1 - resample.label),
        f"kept {names[resample.label]}": class_rows[np.unique(resample.kept)],
    }
    shown = {name: values[evenly_spaced(rows, _POINTS_A_GROUP)] for name, rows in groups.items()}
    shown["new rows"] = evenly_spaced(made, _POINTS_A_GROUP)
    # Drawn in, so that a few far rows do not set the axes and crush the rest.
    points = {name: np.arcsinh(population.view().apply(rows)) for name, rows in shown.items()}
    everything = np.vstack(list(points.values()))
    centre = everything.mean(axis=0)
    axes = np.linalg.svd(everything - centre, full_matrices=False)[2][:2].T
    axes = np.pad(axes, [(0, 0), (0, 2 - axes.shape[1])])

    some = evenly_spaced(np.arange(len(resample.kept) + len(made)), _SHIFT_ROWS)
    is_kept = some < len(resample.kept)
    after = [
        values[class_rows[resample.kept[some[is_kept]]]],
        made[some[~is_kept] - len(resample.kept)],
    ]
    return ResamplingPlotData(
        policy,
        {name: (rows - centre) @ axes for name, rows in points.items() if len(rows)},
        resample.facts.get("cluster_sizes"),
        resample.facts.get("quotas"),
        _shifts(
            values[evenly_spaced(class_rows, _SHIFT_ROWS)],
            np.vstack(after),
            population.columns.categorical,
        ),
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


def rows_for_importance(train: Rows) -> Rows:
    """Take a few rows of each class, so that the rare one counts too. Their weights undo that."""
    rare = int(train.y.max())
    sizes = [_IMPORTANCE_NEGATIVES, *[_IMPORTANCE_POSITIVES // rare] * rare]
    places = [evenly_spaced(train.uniform_places(code), n) for code, n in enumerate(sizes)]
    rows = train.take(np.hstack(places)).with_inclusion(None)
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    factors = train.class_totals() / np.maximum(rows.class_totals(), 1e-300)
    return Rows(rows.values, rows.y, weights * factors[rows.y])


def importance(
    model: Predictor,
    values: np.ndarray,
    deadline: float,
    most_columns: int | None = _SHUFFLED_COLUMNS,
) -> dict[str, float]:
    """Each column's share of how far the probabilities move when columns are shuffled.

    Not scikit-learn's `permutation_importance`: a date's parts and a text's words must be
    shuffled together, and the deadline must hold.
    """
    rng, columns = np.random.default_rng(0), model.model.columns
    probability, where = model.probabilities(values), places(columns)
    # On a wide table, only the columns that follow the score most closely are tried.
    centred = np.nan_to_num(values).astype(float)
    centred -= centred.mean(axis=0)
    closeness = np.abs(probability.T @ centred).max(0) / (np.linalg.norm(centred, axis=0) + 1e-12)
    moves: dict[str, float] = {}
    for index in np.argsort([-closeness[place].max() for place in where])[:most_columns]:
        shuffled = values.copy()
        shuffled[:, where[index]] = rng.permutation(values[:, where[index]])
        moves[columns[index]["name"]] = np.abs(model.probabilities(shuffled) - probability).mean()
        if time.monotonic() > deadline and len(moves) >= SHOWN_COLUMNS:
            break
    return {name: float(move / (sum(moves.values()) or 1)) for name, move in moves.items()}
