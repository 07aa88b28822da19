"""Random forests, extra trees and the single decision tree."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from rarelab.classifiers.base import ClassifierKind, FitInput, FittedModel, pairs_choice
from rarelab.dimensions import Interval, Params, Shape, Space
from rarelab.runtime.fits import Forest
from rarelab.runtime.scorers import log_odds_of_shares

_TREES_A_STEP = 5
_MAX_LEAVES = 1_000
_MARGIN = 1e-4


def _fit_forest(forest_type: Any, given: FitInput, params: Params) -> FittedModel:
    train = given.train
    if forest_type is RandomForestClassifier and train.weights is not None:
        return _fit_weighted_forest(given, train.weights, params)
    forest = forest_type(
        criterion="entropy",
        min_samples_leaf=params["min_samples_leaf"],
        max_features=params["max_features"],
        max_leaf_nodes=_MAX_LEAVES,
        monotonic_cst=given.directions,
        warm_start=True,
        random_state=given.seed,
        n_jobs=given.threads,
    )
    step = _TREES_A_STEP * (1 if train.X.size > 500_000 else 10)
    for trees in [*range(step, params["trees"], step), params["trees"]]:
        forest.set_params(n_estimators=trees).fit(train.X, train.y, train.weights)
        if given.out_of_time():
            break
    return replace(_stored(forest.estimators_), cut_short=trees < params["trees"])


def _fit_weighted_forest(given: FitInput, weights: np.ndarray, params: Params) -> FittedModel:
    """Draw each tree's rows uniformly, and weigh them afterwards.

    scikit-learn draws them in proportion to their weights, which leaves out most hard negatives.
    """
    train, rng, trees = given.train, np.random.default_rng(given.seed), []
    settings = {name: params[name] for name in ("min_samples_leaf", "max_features")}
    for _ in range(params["trees"]):
        copies = np.bincount(rng.integers(len(train.y), size=len(train.y)), minlength=len(train.y))
        tree = DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=_MAX_LEAVES,
            monotonic_cst=given.directions,
            random_state=rng.integers(2**31),
            **settings,
        )
        trees.append(tree.fit(train.X, train.y, copies * weights))
        if given.out_of_time() and len(trees) >= _TREES_A_STEP:
            break
    return replace(_stored(trees), cut_short=len(trees) < params["trees"])


def _fit_tree(given: FitInput, params: Params) -> FittedModel:
    tree = DecisionTreeClassifier(monotonic_cst=given.directions, random_state=given.seed, **params)
    return _stored([tree.fit(given.train.X, given.train.y, given.train.weights)])


def _stored(trees: list[Any]) -> FittedModel:
    nodes = [tree.tree_ for tree in trees]
    roots = np.cumsum([0] + [tree.node_count for tree in nodes[:-1]])
    feature = np.concatenate([tree.feature for tree in nodes])
    exact = np.concatenate([tree.threshold for tree in nodes])
    cuts = exact.astype(np.float32)
    # Rounded down, a cut sends every float32 the same way as the float64 cut does.
    cuts = np.where(cuts > exact, np.nextafter(cuts, np.float32(-np.inf)), cuts)
    is_binary = trees[0].n_classes_ == 2
    shares = [
        tree.value[:, 0, 1].astype(np.float32) if is_binary else tree.value[:, 0].astype(np.float16)
        for tree in nodes
    ]
    is_leaf, of_nodes = feature < 0, np.concatenate(shares)
    leaves = of_nodes if is_binary else np.cumsum(is_leaf, dtype=np.float32) - 1
    children = [
        np.column_stack([tree.children_left, tree.children_right]) + root
        for tree, root in zip(nodes, roots, strict=True)
    ]
    stored: Forest = {
        "kind": "forest",
        "roots": roots.astype(np.int32),
        "feature": feature.astype(np.int32),
        "children": np.vstack(children).astype(np.int32),
        "value": np.where(is_leaf, leaves, cuts),
        "margin": _MARGIN,
    }
    if not is_binary:
        stored["shares"] = of_nodes[is_leaf]

    def log_odds(rows: np.ndarray) -> np.ndarray:
        total = np.zeros((len(rows), *of_nodes.shape[1:]))
        for tree, share in zip(trees, shares, strict=True):
            total += share[tree.apply(rows, check_input=False)]
        return log_odds_of_shares(total / len(trees), _MARGIN)

    return FittedModel(stored, log_odds, serving_slowdown=4)


def _forest_space(leaf: int, shape: Shape) -> Space:
    trees = 60 if shape.rows > 20_000 else 150
    root = float(max(shape.width, 2) ** -0.5)
    leaf = max(leaf, shape.minority // 200)
    return {
        "trees": Interval(trees, trees, trees, least=1, most=2_000),
        "min_samples_leaf": Interval(1, 10 * leaf + 10, leaf, least=1),
        "max_features": Interval(root / 2, min(4 * root, 1.0), root, most=1),
        "pairs": pairs_choice(shape),
    }


def _forest_seconds(a_cell: float, shape: Shape, params: Params) -> float:
    width = shape.width * (2 if params.get("pairs") else 1)
    cells = shape.rows * max(width * params["max_features"], 2)
    return params["trees"] * (1e-3 + cells * a_cell)


RANDOM_FOREST = ClassifierKind(
    partial(_fit_forest, RandomForestClassifier),
    partial(_forest_space, 3),
    partial(_forest_seconds, 5.5e-7),
    bootstraps=True,
    is_monotone=True,
    cost_a_class=0,
)
EXTRA_TREES = ClassifierKind(
    partial(_fit_forest, ExtraTreesClassifier),
    partial(_forest_space, 1),
    partial(_forest_seconds, 2.6e-7),
    is_monotone=True,
    cost_a_class=0,
)
DECISION_TREE = ClassifierKind(
    _fit_tree,
    lambda shape: {
        "max_depth": Interval(2, 16, 6, least=1),
        "min_samples_leaf": Interval(1, 100, 7, least=1),
    },
    lambda shape, params: shape.cells * 4e-7,
    is_monotone=True,
    by_default=False,
)
