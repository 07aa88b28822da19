"""Estimating the seconds that a fit will take on one worker, from those that have been measured."""

from statistics import fmean, median_low

from rarelab.dimensions import Shape
from rarelab.training.folds import FoldSet, Kinds
from rarelab.training.policy import Policy

# One pass of a sampler over the rows: the pilot, the clusters or the bins.
_SAMPLING_SECONDS_A_CELL = 8e-8
_RECENT_POLICIES = 40


class Costs:
    def __init__(self, folds: FoldSet) -> None:
        self._kinds, self._shape = folds.kinds, folds.shape
        self._measured: dict[str, tuple[Policy, list[dict[str, float]]]] = {}

    def record(self, policy: Policy, fold: dict[str, float]) -> None:
        """Take note of one fold's `fit_seconds` and `scoring_ms`."""
        self._measured.setdefault(policy.key, (policy, []))[1].append(fold)

    def of_fold(self, policy: Policy) -> float:
        """Return the measured cost, or else the declared one as like policies have borne it out."""
        if policy.key in self._measured:
            return self._mean(policy, "fit_seconds")
        known = [other for other, _ in self._measured.values()][-_RECENT_POLICIES:]
        same_classifier = [other for other in known if other.classifier == policy.classifier]
        same_both = [other for other in same_classifier if other.sampler == policy.sampler]
        alike = same_both or same_classifier or known
        errors = [self.of_fold(other) / self._declared(other) for other in alike]
        return self._declared(policy) * median_low(errors or [1])

    def of_refit(self, policy: Policy, shape: Shape, scored_rows: int) -> float:
        """Estimate a fit on a table of another shape, and the scoring of some rows with it."""
        growth = policy.shape_after(shape).rows / policy.shape_after(self._shape).rows
        if self._kinds.classifiers[policy.classifier].stops_early:
            growth *= policy.rounds_factor(self._shape, shape)
        passes = 1 if policy.resamples else 0.2
        sampling = passes * shape.cells * _SAMPLING_SECONDS_A_CELL
        scoring = self._mean(policy, "scoring_ms") * scored_rows / 1e6
        return self.of_fold(policy) * growth + sampling + scoring

    def _mean(self, policy: Policy, name: str) -> float:
        return fmean(fold.get(name, 0) for fold in self._measured[policy.key][1])

    def _declared(self, policy: Policy) -> float:
        classifier = self._kinds.classifiers[policy.classifier]
        fit = classifier.seconds(policy.shape_after(self._shape), policy.classifier_params)
        sampling = self._kinds.samplers[policy.sampler].seconds(self._shape)
        sampling += self._shape.cells * _SAMPLING_SECONDS_A_CELL
        return policy.sampler_params.get("draws", 1) * (fit + sampling) + 0.01


def slow_samplers(
    samplers: list[str], kinds: Kinds, shape: Shape, folds: int, limit: float
) -> dict[str, str]:
    """Name the samplers whose neighbour search would take over `limit`, each with the reason."""
    return {
        name: f"its neighbour search over {shape.rows:,} rows needs about {needed:,.0f} s, "
        f"but a trial may take {limit:,.0f} s"
        for name in samplers
        if (needed := folds * kinds.samplers[name].seconds(shape)) > max(limit, 2)
    }
