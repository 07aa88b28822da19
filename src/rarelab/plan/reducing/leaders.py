"""The rows that lead each day's queue, which a pass keeps so that `precision_top_k` is exact."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

# So many times k places are kept, for ties and for a blend of the models that ranked the rows.
_DEPTH = 3
_QUEUE = ["day", "entity"]


@dataclass(frozen=True)
class Ranking:
    """A batch's `queues` and `weights`, as `Rows` has them, and each model's `scores`."""

    k: int
    queues: np.ndarray
    weights: np.ndarray | None
    scores: np.ndarray


@dataclass(frozen=True)
class Leaders:
    """The best row of each of a day's leading entities, under any of the models.

    `facts` has those rows' queues, weights and labels. `positives` has the day and entity of every
    positive row, because an entity can lead with one row and be positive with another.
    """

    k: int
    frame: pd.DataFrame
    facts: pd.DataFrame
    scores: np.ndarray
    positives: np.ndarray

    @classmethod
    def of(
        cls, ranking: Ranking, frame: pd.DataFrame, y: np.ndarray, strata: np.ndarray
    ) -> "Leaders":
        weights = 1.0 if ranking.weights is None else ranking.weights
        facts = pd.DataFrame(ranking.queues, frame.index, _QUEUE)
        facts = facts.assign(weight=weights, y=y, stratum=pd.Series(strata, frame.index, object))
        positives = ranking.queues[(y > 0) & (facts["weight"] > 0)]
        return cls(ranking.k, frame, facts, ranking.scores, positives)._pruned()

    def __add__(self, later: "Leaders") -> "Leaders":
        return Leaders(
            self.k,
            pd.concat([self.frame, later.frame]),
            pd.concat([self.facts, later.facts]),
            np.hstack([self.scores, later.scores]),
            np.concatenate([self.positives, later.positives]),
        )._pruned()

    def are_positive(self, queues: np.ndarray) -> np.ndarray:
        """Tell for each day and entity whether any of its rows is positive."""
        return pd.MultiIndex.from_arrays(queues.T).isin(pd.MultiIndex.from_arrays(self.positives.T))

    def _pruned(self) -> "Leaders":
        days, weights = self.facts["day"].to_numpy(), self.facts["weight"].to_numpy()
        codes, leads = self.facts.groupby(_QUEUE, sort=False).ngroup(), np.zeros(len(days), bool)
        for scores in self.scores:
            order = np.argsort(-scores, kind="stable")
            order = order[weights[order] > 0]
            best = order[~codes.iloc[order].duplicated().to_numpy()]
            # An entity fills as many places as its lightest row weighs, which may be a positive.
            places = pd.Series(np.minimum(weights[best], 1))
            ahead = places.groupby(days[best]).cumsum() - places
            leads[best[ahead < _DEPTH * self.k]] = True
        return replace(
            self, frame=self.frame[leads], facts=self.facts[leads], scores=self.scores[:, leads]
        )
