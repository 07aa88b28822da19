"""Admitting the user's own sampler classes, before the first trial."""

import shlex
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rarelab.errors import InputError
from rarelab.samplers.own import NonsenseError, is_class_path, named_samplers
from rarelab.samplers.view import evenly_spaced
from rarelab.search.problem import Problem
from rarelab.training.folds import Kinds
from rarelab.training.policy import Policy

_TRIED_ROWS_A_CLASS = (2_000, 200)


def kinds_for(policies: list[Policy], named: list[str]) -> Kinds:
    """Import the classes that stored policies need, if the user has named each of them."""
    needed = dict.fromkeys(policy.sampler for policy in policies if is_class_path(policy.sampler))
    if unnamed := [name for name in needed if name not in named]:
        raise InputError(
            f"This policy needs the code of {', '.join(unnamed)}, and RareLab imports nothing "
            "because a stored run or model names it. If you trust that code, pass "
            f"--samplers {shlex.quote(','.join(needed))}."
        )
    return Kinds(named_samplers(list(needed)))


def try_out(problem: Problem) -> None:
    """Refuse a class that cannot be set up, or that returns nonsense for a few training rows."""
    problem = next(iter(problem.parts), problem)
    space, rows = problem.space, problem.folds.rows
    if not space.kinds.own_samplers:
        return
    by_size = sorted((np.flatnonzero(rows.y == label) for label in (0, 1)), key=len, reverse=True)
    few = rows.take(np.hstack(list(map(evenly_spaced, by_size, _TRIED_ROWS_A_CLASS))))
    population = replace(problem.folds, code=None).fold_of(few, few, None).population
    for name, kind in space.kinds.own_samplers.items():
        params = space.policy(name, space.classifiers[0]).sampler_params
        try:
            with suppress(RuntimeError):  # so few rows may not suit it, and its trials will tell
                kind.resample(population, params, np.random.default_rng(0))
        except NonsenseError as error:
            raise InputError(
                f"The sampler {name} cannot be used, because {error}. It must return X and y as "
                "imbalanced-learn's samplers do. Give its parameters as --params "
                f"{name.partition(':')[2]}.NAME=VALUE."
            ) from None
