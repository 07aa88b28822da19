"""What work will cost, going by what like work has cost so far. Seconds are those of one worker."""

from statistics import fmean, median_low

from rarelab.dimensions import Shape
from rarelab.search.problem import Problem
from rarelab.search.trial import Trial
from rarelab.training.policy import Policy

# A model fitted on more rows is best stopped later: by this power of the rows, up to a point.
_ROUNDS_POWER, _MOST_GROWTH = 0.35, 3
# A sampler's own pass over the rows: the pilot, the clusters or the bins.
_SAMPLING_SECONDS_A_CELL = 8e-8


def _resampled(policy: Policy, shape: Shape) -> Shape:
    params = policy.sampler_params
    majority = min(params.get("sample_size", shape.majority), shape.majority)
    return Shape(
        max(round(params.get("ratio", 0) * majority), shape.minority), majority, shape.width
    )


def fold_seconds(trial: Trial) -> float:
    return fmean(trial.outcome.per_fold("fit_seconds"))


class Costs:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._shape = problem, problem.folds.shape
        data = problem.data
        # What a refit learns from, unless there is time for more: the table, or a like sample.
        self.base_rows = round(len(data.rows) * len(data.train) / len(data.split.train))
        self.is_sampled = len(data.train) < len(data.split.train)

    def _declared(self, policy: Policy) -> float:
        kinds, shape = self._problem.folds.kinds, self._shape
        fit = kinds.classifiers[policy.classifier].seconds(
            _resampled(policy, shape), policy.classifier_params
        )
        sampling = kinds.samplers[policy.sampler].seconds(shape)
        return policy.sampler_params.get("draws", 1) * (fit + sampling) + 0.01

    def expected_fold(self, policy: Policy, trials: list[Trial]) -> float:
        """The family's declared cost, corrected by how its trials, or else all, bore that out."""
        scored = [trial for trial in trials[-40:] if trial.outcome.folds]
        alike = [trial for trial in scored if trial.policy.classifier == policy.classifier]
        ratios = [fold_seconds(trial) / self._declared(trial.policy) for trial in alike or scored]
        return self._declared(policy) * median_low(ratios or [1])

    def _growth(self, policy: Policy, rows: int) -> float:
        """How many times a fold's rows the classifier gets from a table of `rows`."""
        shape, data = self._shape, self._problem.data
        positives = min(data.rows.y.sum() / data.train.y.sum() * len(data.train), rows) / shape.rows
        minority = round(shape.minority * positives)
        larger = Shape(minority, max(rows - minority, minority), shape.width)
        return _resampled(policy, larger).rows / _resampled(policy, shape).rows

    def rounds(self, trial: Trial, rows: int) -> int | None:
        growth = min(self._growth(trial.policy, rows), _MOST_GROWTH) ** _ROUNDS_POWER
        return trial.outcome.rounds and max(round(trial.outcome.rounds * growth), 1)

    def refit(self, trial: Trial, rows: int) -> float:
        growth = self._growth(trial.policy, rows)
        more_rounds = min(growth, _MOST_GROWTH) ** _ROUNDS_POWER if trial.outcome.rounds else 1
        passes = 1 if trial.policy.resamples else 0.2
        handling = passes * rows * self._shape.width * _SAMPLING_SECONDS_A_CELL
        return fold_seconds(trial) * growth * more_rounds + handling

    def tested(self, trial: Trial) -> float:
        data = self._problem.data
        if data.test is None:
            return 0.0
        scoring = trial.outcome.metrics.get("scoring_ms", 0) * len(data.test) / 1e6
        return self.refit(trial, len(data.train)) + scoring

    def registered(self, trial: Trial) -> float:
        """Nothing where the tested model is the one to be registered."""
        is_fitted = self._problem.refits or self._problem.data.test is None
        return self.refit(trial, self.base_rows) if is_fitted else 0.0

    def rows_within(self, trial: Trial, seconds: float, least: int, most: int) -> int:
        rows = most
        while rows > least and self.refit(trial, rows) > seconds:
            rows = int(0.9 * rows)
        return max(rows, least)
