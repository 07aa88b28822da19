"""All that is fixed before the first trial: the rows, their folds, the space and the metric."""

from dataclasses import dataclass, field, replace

import numpy as np

from rarelab.columns.classes import ALL_CLASSES
from rarelab.dimensions import MAIN_SETTINGS
from rarelab.evaluation.calibrator import is_refitted
from rarelab.evaluation.metrics import Metric
from rarelab.plan.dataset import Dataset
from rarelab.plan.folds import MOST_FRESH_REPEATS, SMALL_CELLS
from rarelab.scheduling.budget import TimeBudget, Trait, shares_of_classes
from rarelab.scheduling.costs import slow_samplers
from rarelab.search.space import SearchSpace
from rarelab.settings import SearchSettings
from rarelab.training.decision import check_rule
from rarelab.training.feature_sets import feature_sets
from rarelab.training.folds import FoldSet, Kinds
from rarelab.training.policy import Policy

_FEW_POSITIVES = 200
_FRESH_REPEATS_WITHOUT_BUDGET = 2


@dataclass(frozen=True)
class Problem:
    """A label of several classes has `parts`, which are searched side by side on the same folds.

    There is a binary one for each rare class, and last may come one for classifiers of all classes.
    A part has its `share` of the time, and must give a model only if it `is_needed`.
    """

    data: Dataset
    settings: SearchSettings
    folds: FoldSet
    space: SearchSpace
    metric: Metric
    parts: list["Problem"] = field(default_factory=list)
    share: float = 1.0
    is_needed: bool = True

    @classmethod
    def of(
        cls,
        data: Dataset,
        settings: SearchSettings,
        kinds: Kinds | None = None,
        metric: Metric | None = None,
        fresh_folds: bool = True,
    ) -> "Problem":
        check_rule(settings, data.plan.labels.names)
        fresh = MOST_FRESH_REPEATS if settings.time_budget else _FRESH_REPEATS_WITHOUT_BUDGET
        folds = FoldSet.of(data, fresh if fresh_folds else 0, kinds or Kinds())
        space = _space(folds, settings)
        if any("direction" in column for column in data.schema.columns):
            space.keep_monotone()
        settings = settings.model_copy(update={"repeats": data.plan.folds.repeats})
        problem = cls(data, settings, folds, space, metric or Metric(settings.metric))
        return replace(problem, parts=problem._parts())

    def _parts(self) -> list["Problem"]:
        settings, space = self.settings, self.space
        if not (rare := self.folds.classes[1:]):
            return []
        spaces = [_space(self.folds.of_class(name), settings, name) for name in rare]
        kinds = space.kinds.classifiers
        able = [name for name in space.classifiers if kinds[name].cost_a_class is not None]
        counts = _trials_of_parts(settings.n_trials, len(rare), bool(able))
        if able and settings.blend and "none" in space.samplers and counts[-1] != 0:
            spaces.append(replace(space, samplers=["none"], classifiers=able, of_class=ALL_CLASSES))
        has_multiclass = len(spaces) > len(rare)
        counts = _trials_of_parts(settings.n_trials, len(rare), has_multiclass)
        shares = shares_of_classes(len(rare), has_multiclass)
        return [
            replace(
                self,
                settings=settings.model_copy(update={"n_trials": count}),
                folds=self.folds.of_class(space.of_class),
                space=space,
                parts=[],
                share=share,
                is_needed=space.of_class == ALL_CLASSES or not has_multiclass,
            )
            for space, count, share in zip(spaces, counts, shares, strict=True)
        ]

    def part_for(self, policy: Policy) -> "Problem":
        return next((part for part in self.parts if part.space.of_class == policy.of_class), self)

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
        problem = cls.of(data, settings.model_copy(update=overrides), kinds, fresh_folds=False)
        unlimited = problem.settings.model_copy(update={"n_trials": None, "blend": True})
        return replace(problem, parts=replace(problem, settings=unlimited)._parts())

    def skip_slow_samplers(self, budget: TimeBudget) -> None:
        space, folds, limit = self.space, self.folds.n_shared, budget.slow_sampler_limit
        limit /= len(self.parts) or 1
        space.skip(slow := slow_samplers(space.samplers, space.kinds, space.shape, folds, limit))
        for part in self.parts:
            part.space.skip(slow)

    @property
    def is_small(self) -> bool:
        return self.data.rows.values.size < SMALL_CELLS

    @property
    def is_sampled(self) -> bool:
        """Whether the table is so long that trials see only a sample of its training rows."""
        return len(self.data.train) < len(self.data.split.train)

    @property
    def has_few_positives(self) -> bool:
        return int(np.bincount(self.folds.rows.y).min()) < _FEW_POSITIVES

    @property
    def traits(self) -> list[Trait]:
        """What decides how the time is shared out."""
        rule = self.settings
        holds: dict[Trait, object] = {
            "few positives": self.has_few_positives,
            "several classes": self.parts,
            "sampled": self.is_sampled,
            "in time order": self.data.splitter.times is not None and not self.parts,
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


def _space(folds: FoldSet, settings: SearchSettings, of_class: str | None = None) -> SearchSpace:
    names, sets = (settings.samplers, settings.classifiers), feature_sets(folds.columns)
    space = SearchSpace.of(folds.shape, *names, settings, folds.kinds, sets)
    return replace(space, of_class=of_class)


def _trials_of_parts(total: int | None, rare: int, has_multiclass: bool) -> list[int | None]:
    """Share out `n_trials`: one or more for each rare class, and a third for all together."""
    if total is None:
        return [None] * (rare + has_multiclass)
    together = max(min(total // 3, total - rare), 0) if has_multiclass else 0
    counts = [max(len(range(place, total - together, rare)), 1) for place in range(rare)]
    return [*counts, *[together] * has_multiclass]
