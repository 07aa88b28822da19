"""Random forests, extra trees and the single decision tree."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from rarelab.model.classifiers.base import ClassifierKind, Learnt, Lesson
from rarelab.model.dimensions import Interval, Params, Shape, Space
from rarelab.runtime.scorers import logit

_TREES_A_STEP = 5
_MAX_LEAVES = 1_000
_MARGIN = 1e-4


def _fit_forest(forest_type: Any, lesson: Lesson, params: Params) -> Learnt:
    train = lesson.train
    forest = forest_type(
        criterion="entropy",
        min_samples_leaf=params["min_samples_leaf"],
        max_features=params["max_features"],
        max_leaf_nodes=_MAX_LEAVES,
        warm_start=True,
        random_state=lesson.seed,
        n_jobs=lesson.threads,
    )
    step = _TREES_A_STEP * (1 if train.X.size > 500_000 else 10)
    for trees in [*range(step, params["trees"], step), params["trees"]]:
        forest.set_params(n_estimators=trees).fit(train.X, train.y, train.weights)
        if lesson.out_of_time():
            break
    return _learnt(forest.estimators_)


def _fit_tree(lesson: Lesson, params: Params) -> Learnt:
    tree = DecisionTreeClassifier(random_state=lesson.seed, **params)
    return _learnt([tree.fit(lesson.train.X, lesson.train.y, lesson.train.weights)])


def _learnt(trees: list[Any]) -> Learnt:
    nodes = [tree.tree_ for tree in trees]
    roots = np.cumsum([0] + [tree.node_count for tree in nodes[:-1]])
    feature = np.concatenate([tree.feature for tree in nodes])
    exact = np.concatenate([tree.threshold for tree in nodes])
    cuts = exact.astype(np.float32)
    # Rounded down, a cut sends every float32 the same way as the float64 cut does.
    cuts = np.where(cuts > exact, np.nextafter(cuts, np.float32(-np.inf)), cuts)
    shares = [tree.value[:, 0, 1].astype(np.float32) for tree in nodes]
    children = [
        np.column_stack([tree.children_left, tree.children_right]) + root
        for tree, root in zip(nodes, roots, strict=True)
    ]
    state = {
        "kind": "forest",
        "roots": roots.astype(np.int32),
        "feature": feature.astype(np.int32),
        "children": np.vstack(children).astype(np.int32),
        "value": np.where(feature >= 0, cuts, np.concatenate(shares)),
        "margin": _MARGIN,
    }

    def log_odds(rows: np.ndarray) -> np.ndarray:
        total = np.zeros(len(rows))
        for tree, share in zip(trees, shares, strict=True):
            total += share[tree.apply(rows, check_input=False)]
        return logit(total / len(trees), _MARGIN)

    return Learnt(state, log_odds, serving_slowdown=4)


def _forest_space(leaf: int, shape: Shape) -> Space:
    # Five folds' forests are averaged, so the registered model has five times as many trees.
    trees = 40 if shape.rows > 20_000 else 100
    root = float(max(shape.width, 2) ** -0.5)
    leaf = max(leaf, shape.minority // 200)
    return {
        "trees": Interval(trees, trees, trees, least=1, most=2_000),
        "min_samples_leaf": Interval(1, 10 * leaf + 10, leaf, least=1),
        "max_features": Interval(root / 2, min(4 * root, 1.0), root, most=1),
    }


RANDOM_FOREST = ClassifierKind(
    partial(_fit_forest, RandomForestClassifier), partial(_forest_space, 3)
)
EXTRA_TREES = ClassifierKind(partial(_fit_forest, ExtraTreesClassifier), partial(_forest_space, 1))
DECISION_TREE = ClassifierKind(
    _fit_tree,
    lambda shape: {
        "max_depth": Interval(2, 16, 6, least=1),
        "min_samples_leaf": Interval(1, 100, 7, least=1),
    },
    by_default=False,
)
