"""The precision among each day's highest scores, which is what a team of investigators sees."""

import numpy as np
import pandas as pd

from rarelab.columns.rows import Rows

TOP_K = "precision_top_k"


def top_k_scores(rows: Rows, probability: np.ndarray, k: int | None) -> dict[str, float]:
    """Return the mean over the days of the precision among their `k` highest-scoring entities.

    On each day an entity has the highest score of its rows, and is positive if any of them is.
    Entities that are tied for the last places share them, so the order of the rows plays no part.
    """
    if not k or rows.queues is None:
        return {}
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    is_positive = rows.y | rows.queues[:, 2:].any(axis=1)
    frame = pd.DataFrame({"score": probability, "positive": is_positive, "weight": weights})
    frame["day"], frame["entity"] = rows.queues.T[:2]
    entities = (
        frame[weights > 0]
        .groupby(["day", "entity"])
        .agg({"score": "max", "positive": "max", "weight": "min"})
    )
    entities["hits"] = entities["positive"] * entities["weight"]
    ties = entities.groupby(["day", -entities["score"]])[["hits", "weight"]].sum()
    ahead = ties["weight"].groupby("day").cumsum() - ties["weight"]
    taken = ties.mul(((k - ahead) / ties["weight"]).clip(0, 1), axis=0).groupby("day").sum()
    return {TOP_K: float((taken["hits"] / taken["weight"]).mean())}
