"""All that is fixed before the first trial: the rows, their folds, the space and the metric."""

from dataclasses import dataclass

import numpy as np

from rarelab.data.dataset import Dataset
from rarelab.evaluation.metrics import Metric
from rarelab.search.space import SearchSpace
from rarelab.settings import SearchSettings
from rarelab.training.folds import FoldSet, Kinds
from rarelab.training.policy import Policy

SMALL_CELLS = 200_000
_FEW_POSITIVES, _MANY_POSITIVES = 60, 2_000
_MOST_FRESH_REPEATS = 4


@dataclass(frozen=True)
class Problem:
    data: Dataset
    settings: SearchSettings
    folds: FoldSet
    space: SearchSpace
    metric: Metric

    @classmethod
    def of(
        cls,
        data: Dataset,
        settings: SearchSettings,
        kinds: Kinds | None = None,
        metric: Metric | None = None,
        fresh_folds: bool = True,
    ) -> "Problem":
        rare, is_small = np.bincount(data.train.y).min(), data.train.values.size < SMALL_CELLS
        repeats = settings.repeats or (2 if rare < _FEW_POSITIVES and is_small else 1)
        fresh = 0
        if fresh_folds and rare < _MANY_POSITIVES:
            fresh = (_MOST_FRESH_REPEATS if settings.time_budget else 2) if is_small else 1
        kinds = kinds or Kinds()
        folds = FoldSet.of(data, settings.folds, repeats, fresh, settings.seed, kinds)
        space = SearchSpace.of(
            folds.shape, settings.samplers, settings.classifiers, settings, kinds
        )
        settings = settings.model_copy(update={"repeats": repeats})
        return cls(data, settings, folds, space, metric or Metric(settings.metric))

    @classmethod
    def for_policies(
        cls, data: Dataset, settings: SearchSettings, policies: list[tuple[Policy, float]]
    ) -> "Problem":
        """With nothing to search: the space only has to know the policies' names."""
        names = {
            f"{kind}s": [getattr(p, kind) for p, _ in policies]
            for kind in ("sampler", "classifier")
        }
        unset = dict.fromkeys(["clusters", "sample_size", "bins", "epsilon"])
        own = names | unset | {"params": {}, "n_trials": len(policies), "score_candidates": "none"}
        return cls.of(data, settings.model_copy(update=own), fresh_folds=False)

    @property
    def is_small(self) -> bool:
        return self.data.rows.values.size < SMALL_CELLS

    @property
    def repeatable(self) -> bool:
        """With `n_trials`, no choice depends on how long anything took, so a seed repeats."""
        return self.settings.n_trials is not None

    @property
    def refits(self) -> bool:
        """Whether the registered model learns from rows that the tested one did not."""
        return self.settings.refit and len(self.data.train) < len(self.data.rows)
