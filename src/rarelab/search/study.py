"""Optuna's proposals. The study lives in memory, so that no worker waits for a database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import optuna
from optuna import distributions
from optuna.trial import TrialState

from rarelab.dimensions import Choice, Dimension, Params
from rarelab.search.problem import Problem
from rarelab.stored.trial import Trial
from rarelab.training.policy import Policy

OBJECTIVES: Any = ["maximize", "minimize"]  # of the score, and of the rows kept
_ATTEMPTS = 12
# Until a study has so many trials, Optuna proposes at random, which spreads every setting.
_RANDOM_TRIALS = {"samplers": 24, "models": 6}


@contextmanager
def quiet_optuna() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(before)


class Study:
    """Proposes variations of some `bases`: other samplers, or else other classifiers.

    The study of samplers has two objectives, a high score and few rows. That of models has the
    score alone, and chooses among the bases' samplers without changing their settings.
    """

    def __init__(self, problem: Problem, stage: str, bases: list[Policy], earlier: int) -> None:
        self._space, self._metric, self._stage = problem.space, problem.metric.name, stage
        self._bases = {policy.sampler: policy for policy in bases}
        self._is_quick = any(policy.is_quick for policy in bases)
        self._known: set[int] = set()
        seed = (problem.settings.seed + earlier) % 2**31  # a resumed study must not repeat itself
        self._random = optuna.samplers.RandomSampler(seed + 1)
        self._tpe = optuna.samplers.TPESampler(
            seed=seed, n_startup_trials=_RANDOM_TRIALS[stage], constant_liar=False
        )
        directions = OBJECTIVES if stage == "samplers" else OBJECTIVES[:1]
        self._study = optuna.create_study(directions=directions)

    def propose(
        self,
        trials: list[Trial],
        accepts: Callable[[Policy], bool],
        sampler: str | None = None,
        at_random: bool = False,
    ) -> Policy | None:
        """Learn from `trials`, and return an accepted policy, of the given `sampler` if any."""
        for trial in trials:
            is_new = trial.number not in self._known and trial.outcome.state != "superseded"
            if is_new and (trial.stage, trial.policy.is_quick) == (self._stage, self._is_quick):
                self._learn(trial)
        self._study.sampler = self._random if at_random else self._tpe
        for _ in range(_ATTEMPTS):
            asked = self._study.ask()
            is_accepted = accepts(policy := self._suggest_policy(asked, sampler))
            # TPE ignores a failed trial, as `_learn` will add it, and steers clear of a pruned one.
            is_ignored = is_accepted or at_random
            self._study.tell(asked, state=TrialState.FAIL if is_ignored else TrialState.PRUNED)
            if is_accepted:
                return policy
        return None

    def _suggest_policy(self, asked: optuna.Trial, sampler: str | None) -> Policy:
        base = self._bases[sampler or asked.suggest_categorical("sampler", list(self._bases))]
        if self._stage == "samplers":
            return replace(base, sampler_params=self._suggest_settings(asked, base.sampler))
        classifier = asked.suggest_categorical("classifier", self._space.classifiers)
        settings = self._suggest_settings(asked, classifier)
        return replace(base, classifier=classifier, classifier_params=settings)

    def _suggest_settings(self, asked: optuna.Trial, owner: str) -> Params:
        space = self._space.spaces[owner]
        return {
            name: _suggest(asked, f"{owner}.{name}", dimension) for name, dimension in space.items()
        }

    def _learn(self, trial: Trial) -> None:
        self._known.add(trial.number)
        searched = self._space.dimensions(trial.policy) | {"sampler": Choice(tuple(self._bases))}
        params = self._space.within(trial.policy)
        if trial.policy.sampler not in self._bases:
            params.pop("sampler", None)
        state, values = TrialState.PRUNED, None
        if trial.outcome.state == "complete":
            objectives = [trial.outcome.metrics[self._metric], trial.rows_kept]
            state, values = TrialState.COMPLETE, objectives[: len(self._study.directions)]
        ranges = {name: distribution(searched[name]) for name in params}
        self._study.add_trial(
            optuna.create_trial(state=state, values=values, params=params, distributions=ranges)
        )


def distribution(dimension: Dimension) -> distributions.BaseDistribution:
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
