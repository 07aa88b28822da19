"""The running Optuna study. It lives in memory, so that no worker waits for a database."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import optuna
from optuna import distributions
from optuna.trial import FrozenTrial, TrialState

from rarelab.dimensions import Choice, Dimension
from rarelab.search.pruning import FoldPruner
from rarelab.search.space import SearchSpace
from rarelab.search.trial import Outcome, Trial
from rarelab.training.policy import Policy

_STATES = {"complete": TrialState.COMPLETE, "pruned": TrialState.PRUNED}
_LARGE_ROWS = 20_000


@contextmanager
def quiet_optuna() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)


def pruning_metric(metric: str) -> str:
    """F1 on one fold hangs on a threshold that the other folds have yet to give."""
    return "pr_auc" if metric == "f1" else metric


class Study:
    def __init__(self, space: SearchSpace, metric: str, seed: int, earlier: list[Trial]) -> None:
        self._space, self._metric = space, metric
        self._pruner = FoldPruner(1 if space.shape.rows > _LARGE_ROWS else 2)
        seed = (seed + len(earlier)) % 2**31  # a resumed study must not repeat itself
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=6, constant_liar=False)
        self._study = optuna.create_study(
            direction="maximize", sampler=sampler, pruner=self._pruner
        )
        for trial in earlier:
            self._recall(trial)

    def ask(self, wanted: Policy | None = None) -> tuple[optuna.Trial, Policy]:
        """A trial of the `wanted` policy, or else of the one that TPE proposes."""
        if wanted:
            self._study.enqueue_trial(self._params(wanted))
        trial, space = self._study.ask(), self._space
        if wanted and wanted.sampler not in space.samplers:
            sampler = wanted.sampler
        else:
            sampler = trial.suggest_categorical("sampler", space.samplers)
        classifier = trial.suggest_categorical("classifier", space.classifiers)
        own = [
            {k: _suggest(trial, f"{owner}.{k}", v) for k, v in space.spaces[owner].items()}
            for owner in (sampler, classifier)
        ]
        return trial, wanted or Policy(sampler, classifier, *own)

    def decline(self, trial: optuna.Trial) -> None:
        """A proposal that is not run. TPE ranks it last, and so looks elsewhere."""
        self._study.tell(trial, state=TrialState.PRUNED)

    def lead(self, trial: optuna.Trial) -> float:
        found = self._pruner.lead(self._study, self._study.get_trials(False)[trial.number])
        return found[0] if found else 0.0

    def tell(self, trial: optuna.Trial, outcome: Outcome) -> FrozenTrial:
        value = outcome.metrics[self._metric] if outcome.state == "complete" else None
        return self._study.tell(trial, value, _STATES.get(outcome.state, TrialState.FAIL))

    def _params(self, policy: Policy) -> dict[str, Any]:
        """Those that lie in the space. A policy of another table or release may have others."""
        params: dict[str, Any] = {"sampler": policy.sampler, "classifier": policy.classifier}
        params |= {f"{policy.sampler}.{k}": v for k, v in policy.sampler_params.items()}
        params |= {f"{policy.classifier}.{k}": v for k, v in policy.classifier_params.items()}
        known = self._space.dimensions(policy)
        return {k: v for k, v in params.items() if k in known and known[k].nearest(v) == v}

    def _recall(self, trial: Trial) -> None:
        if trial.outcome.state not in _STATES:
            return
        dimensions, params = self._space.dimensions(trial.policy), self._params(trial.policy)
        totals = accumulate(trial.outcome.per_fold(pruning_metric(self._metric)))
        recalled = optuna.trial.create_trial(
            state=_STATES[trial.outcome.state],
            value=trial.outcome.metrics[self._metric],
            params=params,
            distributions={name: _distribution(dimensions[name]) for name in params},
            intermediate_values={step: total / (step + 1) for step, total in enumerate(totals)},
        )
        self._study.add_trial(recalled)


def _distribution(dimension: Dimension) -> distributions.BaseDistribution:
    if isinstance(dimension, Choice):
        return distributions.CategoricalDistribution(dimension.options)
    if dimension.whole:
        return distributions.IntDistribution(int(dimension.low), int(dimension.high), dimension.log)
    return distributions.FloatDistribution(dimension.low, dimension.high, dimension.log)


def _suggest(trial: optuna.Trial, name: str, dimension: Dimension) -> Any:
    if isinstance(dimension, Choice):
        return trial.suggest_categorical(name, dimension.options)
    if dimension.whole:
        return trial.suggest_int(name, int(dimension.low), int(dimension.high), log=dimension.log)
    return trial.suggest_float(name, dimension.low, dimension.high, log=dimension.log)
