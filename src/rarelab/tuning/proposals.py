"""Optuna's part: proposing the next policy from the scores so far."""

from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from rarelab.model.dimensions import Choice, Dimension
from rarelab.model.policy import Policy, Trial
from rarelab.tuning.space import SearchSpace

_STATES = {
    "complete": optuna.trial.TrialState.COMPLETE,
    "pruned": optuna.trial.TrialState.PRUNED,
    "failed": optuna.trial.TrialState.FAIL,
    "stopped": optuna.trial.TrialState.FAIL,
}


class Proposer:
    """TPE over an in-memory study, so that a proposal never waits for a database."""

    def __init__(self, space: SearchSpace, metric: str, seed: int) -> None:
        self._space, self._metric = space, metric
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=6, constant_liar=False)
        self._study = optuna.create_study(direction="maximize", sampler=sampler)

    def learn(self, trial: Trial) -> None:
        if self._space.allows(trial.policy) and trial.outcome.state != "stopped":
            # TPE ignores failed trials, and would try them again; it ranks pruned ones last.
            state = "complete" if trial.outcome.folds else "pruned"
            self._study.add_trial(as_optuna_trial(trial, self._space, self._metric, state))

    def propose(self, sampler: str | None = None) -> Policy:
        if sampler:
            self._study.enqueue_trial({"sampler": sampler})
        trial = self._study.ask()
        owners = [
            trial.suggest_categorical("sampler", self._space.samplers),
            trial.suggest_categorical("classifier", self._space.classifiers),
        ]
        params = [
            {k: _suggest(trial, f"{owner}.{k}", v) for k, v in self._space.spaces[owner].items()}
            for owner in owners
        ]
        self._study.tell(trial, state=optuna.trial.TrialState.FAIL)  # `learn` brings the result
        return Policy(owners[0], owners[1], params[0], params[1])


def as_optuna_trial(
    trial: Trial, space: SearchSpace, metric: str, state: str, choices: SearchSpace | None = None
) -> optuna.trial.FrozenTrial:
    policy, choices = trial.policy, choices or space
    dimensions = {
        "sampler": Choice(tuple(choices.samplers)),
        "classifier": Choice(tuple(choices.classifiers)),
        **space.dimensions(policy.sampler, policy.classifier),
    }
    params = {"sampler": policy.sampler, "classifier": policy.classifier}
    params |= {f"{policy.sampler}.{k}": v for k, v in policy.sampler_params.items()}
    params |= {f"{policy.classifier}.{k}": v for k, v in policy.classifier_params.items()}
    return optuna.trial.create_trial(
        state=_STATES[state],
        value=trial.outcome.metrics.get(metric),
        params=params,
        distributions={name: _distribution(dimensions[name]) for name in params},
    )


def _distribution(dimension: Dimension) -> BaseDistribution:
    if isinstance(dimension, Choice):
        return CategoricalDistribution(dimension.options)
    if dimension.whole:
        return IntDistribution(int(dimension.low), int(dimension.high), log=dimension.log)
    return FloatDistribution(dimension.low, dimension.high, log=dimension.log)


def _suggest(trial: optuna.Trial, name: str, dimension: Dimension) -> Any:
    if isinstance(dimension, Choice):
        return trial.suggest_categorical(name, dimension.options)
    if dimension.whole:
        return trial.suggest_int(name, int(dimension.low), int(dimension.high), log=dimension.log)
    return trial.suggest_float(name, dimension.low, dimension.high, log=dimension.log)
