"""All that is fixed before the first trial: the rows, their folds, the space and the metric."""

from dataclasses import dataclass

from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.calibrator import is_refitted
from rarelab.evaluation.metrics import Metric
from rarelab.plan.dataset import Dataset
from rarelab.plan.folds import MOST_FRESH_REPEATS, SMALL_CELLS
from rarelab.scheduling.budget import TimeBudget, Trait
from rarelab.scheduling.costs import slow_samplers
from rarelab.search.space import SearchSpace
from rarelab.settings import SearchSettings
from rarelab.training.feature_sets import feature_sets
from rarelab.training.folds import FoldSet, Kinds
from rarelab.training.policy import Policy

_FEW_POSITIVES = 200
_FRESH_REPEATS_WITHOUT_BUDGET = 2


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
        fresh = MOST_FRESH_REPEATS if settings.time_budget else _FRESH_REPEATS_WITHOUT_BUDGET
        kinds = kinds or Kinds()
        folds = FoldSet.of(data, fresh if fresh_folds else 0, kinds)
        names = settings.samplers, settings.classifiers
        space = SearchSpace.of(
            folds.shape, *names, settings, kinds, feature_sets(data.schema.columns)
        )
        if any("direction" in column for column in data.schema.columns):
            space.keep_monotone()
        settings = settings.model_copy(update={"repeats": data.plan.folds.repeats})
        return cls(data, settings, folds, space, metric or Metric(settings.metric))

    @classmethod
    def for_policies(
        cls,
        data: Dataset,
        settings: SearchSettings,
        policies: list[tuple[Policy, float]],
        kinds: Kinds | None = None,
    ) -> "Problem":
        """Set a problem with nothing to search: its space only has to know the policies' names."""
        names = {"samplers": [policy.sampler for policy, _ in policies]}
        names["classifiers"] = [policy.classifier for policy, _ in policies]
        unset = dict.fromkeys(MAIN_SETTINGS)
        overrides = (
            names | unset | {"params": {}, "n_trials": len(policies), "score_candidates": "none"}
        )
        return cls.of(data, settings.model_copy(update=overrides), kinds, fresh_folds=False)

    def skip_slow_samplers(self, budget: TimeBudget) -> None:
        space, folds, limit = self.space, self.folds.n_shared, budget.slow_sampler_limit
        space.skip(slow_samplers(space.samplers, space.kinds, space.shape, folds, limit))

    @property
    def is_small(self) -> bool:
        return self.data.rows.values.size < SMALL_CELLS

    @property
    def is_sampled(self) -> bool:
        """Whether the table is so long that trials see only a sample of its training rows."""
        return len(self.data.train) < len(self.data.split.train)

    @property
    def traits(self) -> list[Trait]:
        """What decides how the time is shared out."""
        rule = self.settings
        holds: dict[Trait, object] = {
            "few positives": self.data.train.shape().minority < _FEW_POSITIVES,
            "sampled": self.is_sampled,
            "in time order": self.data.splitter.times is not None,
            "strict threshold": rule.min_recall or rule.min_precision or rule.alert_rate,
        }
        return [trait for trait in holds if holds[trait]]

    @property
    def repeatable(self) -> bool:
        """With `n_trials`, no choice depends on how long anything took, so a seed repeats."""
        return self.settings.n_trials is not None

    @property
    def refits(self) -> bool:
        return is_refitted(self.data, self.settings)
