"""Scoring millions of rows with LightGBM's trees, several times as fast as LightGBM does.

This is QuickScorer (Lucchese and others, 2015). A tree's leaves are the bits of a mask, and a
feature's value rules some of them out. One table lookup does that for all trees at once, and the
AND over the features leaves each tree's one leaf. No step branches on the data.
"""

from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np

from rarelab.runtime.fits import Fit, InMemory
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.scorers import sigmoid

# Beyond this many bytes of masks for one row and tree, walking the tree is as quick.
_MOST_BYTES_A_TREE = 450
_CACHED_BYTES = 2**18

Node = dict[str, Any]


def for_bulk_scoring(model: Model) -> Predictor:
    """Return a predictor that gives the same probabilities sooner, on one core."""

    def faster(fit: Fit) -> Fit:
        trees, masks = fit["classifier"], None
        if trees["kind"] == "lightgbm" and not np.ndim(fit["shift"]):  # it has two classes
            masks = LeafMasks.of(trees["text"])
        return fit | {"classifier": InMemory(kind="estimator", estimator=masks)} if masks else fit

    members = [replace(member, fits=[*map(faster, member.fits)]) for member in model.members]
    return Predictor(replace(model, members=members), threads=1)


def speedup(width: int, leaves: int) -> float:
    """Estimate how many times as fast as LightGBM these masks are."""
    if leaves > 64:
        return 1.0
    return max(_MOST_BYTES_A_TREE / (width * _mask_type(leaves).itemsize + 50), 1.0)


def _mask_type(leaves: int) -> np.dtype:
    return np.min_scalar_type(2**leaves - 1)


@dataclass(frozen=True)
class LeafMasks:
    """For each feature, its bins' upper `edges`, and the `masks` of each bin and tree."""

    edges: dict[int, np.ndarray]
    masks: dict[int, np.ndarray]
    leaf_values: np.ndarray

    @classmethod
    def of(cls, text: str) -> "LeafMasks | None":
        """Convert a stored LightGBM, unless that would not make it faster."""
        trees = lightgbm.Booster(model_str=text).dump_model()["tree_info"]
        leaves = max(tree["num_leaves"] for tree in trees)
        if not 1 < leaves <= 64:
            return None
        leaf_values = np.zeros((len(trees), leaves))
        splits: dict[int, list[tuple[int, Node, int, int]]] = {}

        def bits_below(node: Node, tree: int) -> int:
            if "leaf_value" in node:
                leaf_values[tree, node.get("leaf_index", 0)] = node["leaf_value"]
                return 1 << node.get("leaf_index", 0)
            left, right = (bits_below(node[side], tree) for side in ("left_child", "right_child"))
            splits.setdefault(node["split_feature"], []).append((tree, node, left, right))
            return left | right

        every_leaf = [bits_below(tree["tree_structure"], n) for n, tree in enumerate(trees)]
        if speedup(len(splits), leaves) == 1:
            return None
        edges, masks, kind = {}, {}, _mask_type(leaves)
        for feature, of_feature in splits.items():
            edges[feature] = _edges([node for _, node, _, _ in of_feature])
            values = np.append(edges[feature], np.nan)  # one of each bin, and NaN sorts last
            masks[feature] = np.tile(np.array(every_leaf, kind), (len(values), 1))
            for tree, node, left, right in of_feature:
                ruled_out = np.where(_goes_left(node, values), kind.type(right), kind.type(left))
                masks[feature][:, tree] &= ~ruled_out
        return cls(edges, masks, leaf_values)

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        probability = sigmoid(self.log_odds(rows))
        return np.column_stack([1 - probability, probability])

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        bins = {n: np.searchsorted(edges, rows[:, n]) for n, edges in self.edges.items()}
        first, *others = self.masks
        starts = np.arange(len(self.leaf_values)) * self.leaf_values.shape[1]
        totals, step = np.empty(len(rows)), max(_CACHED_BYTES // self.masks[first][0].nbytes, 1)
        for start in range(0, len(rows), step):
            chunk = slice(start, start + step)
            reached = self.masks[first].take(bins[first][chunk], axis=0)
            for feature in others:
                reached &= self.masks[feature].take(bins[feature][chunk], axis=0)
            leaves = np.bitwise_count(reached - 1)  # the place of the one bit that is left
            totals[chunk] = self.leaf_values.take(starts + leaves).sum(axis=1)
        return totals


def _levels(node: Node) -> list[int]:
    return [int(level) for level in str(node["threshold"]).split("||")]


def _edges(nodes: list[Node]) -> np.ndarray:
    if nodes[0]["decision_type"] == "==":
        inner = np.arange(max(max(_levels(node)) for node in nodes) + 1)
    else:
        inner = np.unique([node["threshold"] for node in nodes])
    return np.append(inner, np.inf)


def _goes_left(node: Node, values: np.ndarray) -> np.ndarray:
    if node["decision_type"] == "==":
        return np.isin(values, _levels(node))
    gap_goes_left = (
        node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
    )
    return np.where(np.isnan(values), gap_goes_left, values <= node["threshold"])
