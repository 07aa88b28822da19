"""The user's own samplers: anything with imbalanced-learn's `fit_resample`.

Each gets the view of a fold's training rows, and labels of 0 and 1. A row that comes back as it
went in is the table's own row again, and any other is a new one.
"""

import importlib
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from rarelab.dimensions import Params
from rarelab.errors import InputError, described
from rarelab.samplers.kind import Resample, Rng, SamplerKind, seed_from, untouched
from rarelab.samplers.population import Population
from rarelab.samplers.synthetic import as_rows

Make = Callable[[Params, int], Any]  # a fresh sampler, from its parameters and a seed


class NonsenseError(ValueError):
    """A sampler's result is no resampled table."""


def is_class_path(name: str) -> bool:
    """Tell a name like package.module:Class from those of RareLab's samplers."""
    return ":" in name


@dataclass(frozen=True)
class SamplerClass:
    """A class that the user has named. Each worker imports it for itself, from `folder` at last."""

    path: str
    folder: str

    def load(self) -> Any:
        module, _, name = self.path.partition(":")
        if self.folder not in sys.path:
            sys.path.append(self.folder)
        importlib.invalidate_caches()
        try:
            loaded = reduce(getattr, name.split("."), importlib.import_module(module))
        except (Exception, SystemExit) as error:  # importing runs the user's code
            raise InputError(
                f"The sampler {self.path} cannot be imported ({described(error)}). Write it as "
                "package.module:Class, with a module that is installed or lies in this folder."
            ) from None
        if not (inspect.isclass(loaded) and hasattr(loaded, "fit_resample")):
            raise InputError(
                f"The sampler {self.path} is not a class with a method fit_resample(X, y). "
                "Name one that returns the resampled X and y."
            )
        return loaded

    def parameters(self) -> list[str]:
        """Name the class's parameters. A "*" among them says that it takes any others too."""
        found = inspect.signature(self.load()).parameters.values()
        return [
            "*" if p.kind == p.VAR_KEYWORD else p.name for p in found if p.kind != p.VAR_POSITIONAL
        ]

    def source(self) -> str:
        """Return the code of the class's module, if it has any."""
        with suppress(OSError, TypeError):
            return inspect.getsource(sys.modules[self.load().__module__])
        return ""

    def __call__(self, params: Params, seed: int) -> Any:
        seeded = {"random_state": seed} if "random_state" in self.parameters() else {}
        return self.load()(**seeded | params)


def named_samplers(names: list[str]) -> dict[str, SamplerKind]:
    """Import the classes among these names, which must come from the user, and not from a store."""
    classes = [SamplerClass(name, os.getcwd()) for name in names if is_class_path(name)]
    return {
        named.path: SamplerKind(partial(_resample, named), parameters=tuple(named.parameters()))
        for named in classes
    }


def from_sampler(sampler: Any) -> SamplerKind:
    """Wrap a sampler that the user has set up."""

    def make(params: Params, seed: int) -> Any:
        fresh = clone(sampler)
        is_unseeded = fresh.get_params(deep=False).get("random_state", 0) is None
        return fresh.set_params(random_state=seed) if is_unseeded else fresh

    return SamplerKind(partial(_resample, make))


def _resample(make: Make, population: Population, params: Params, rng: Rng) -> Resample:
    view, labels = population.unprojected_view(), population.y
    before = population.shared("unprojected points", lambda: view.apply(population.columns.values))
    try:
        sampler = make(params, seed_from(rng))
    except (Exception, SystemExit) as error:
        raise NonsenseError(f"it cannot be set up ({described(error)})") from None
    try:
        result = sampler.fit_resample(before.copy(), labels.astype(int))
    except (Exception, SystemExit) as error:  # whatever it raises must cost only its own trial
        raise RuntimeError(f"its fit_resample raised {described(error)}") from None
    points, y = _checked(result, before.shape[1])
    rows = _rows_among(before, labels, points, y, getattr(sampler, "sample_indices_", None))
    weights = _checked_weights(getattr(sampler, "sample_weight_", None), rows)

    changed = []
    for label in population.labels_by_size()[::-1]:  # the first is the one that is measured
        own, is_real = population.rows(label), rows >= 0
        is_kept, is_new = (y == label) & is_real, (y == label) & ~is_real
        kept = np.searchsorted(own, rows[is_kept])
        side = Resample(int(label), kept, None if weights is None else weights[is_kept])
        if is_new.any():
            made, nearest = as_rows(points[is_new], view, population.columns.values[own])
            side = replace(side, synthetic=made, facts={"nearest": nearest})
        is_weighted = side.weights is not None and (side.weights != 1).any()
        if is_new.any() or is_weighted or not np.array_equal(np.sort(kept), np.arange(len(own))):
            changed.append(side)
    if not changed:
        return untouched(population)
    return changed[0] if len(changed) == 1 else replace(changed[0], other=changed[1])


def _checked(result: Any, width: int) -> tuple[np.ndarray, np.ndarray]:
    try:
        points, y = result
        points, y = np.asarray(points, dtype=np.float32), np.asarray(y, dtype=float).ravel()
    except (TypeError, ValueError):
        raise NonsenseError(
            f"its fit_resample returned a {type(result).__name__} that is not two arrays of numbers"
        ) from None
    if points.ndim != 2 or points.shape[1] != width:
        fault = f"rows of the shape {points.shape}, where it was given {width} columns"
    elif len(points) != len(y):
        fault = f"{len(points):,} rows with {len(y):,} labels"
    elif not np.isin(y, (0, 1)).all():
        fault = "labels other than 0 and 1"
    elif len(np.unique(y)) < 2:
        fault = "no row of one class"
    elif not np.isfinite(points).all():
        fault = "cells that are NaN or infinite"
    else:
        return points, y.astype(int)
    raise NonsenseError(f"its fit_resample returned {fault}")


def _rows_among(
    before: np.ndarray, labels: np.ndarray, points: np.ndarray, y: np.ndarray, indices: Any
) -> np.ndarray:
    """Find the row of the table that each point is, or -1 for a new one."""
    with suppress(IndexError):
        if (
            indices is not None
            and np.array_equal(before[indices], points)
            and np.array_equal(labels[indices], y)
        ):
            return np.arange(len(before))[indices]
    # Rows can look alike in the view, so the second copy of a point is taken for the second row.
    known, returned = _hashes(before, labels), _hashes(points, y)
    order = np.argsort(known, kind="stable")
    first, last = (np.searchsorted(known[order], returned, side) for side in ("left", "right"))
    turn = pd.Series(returned).groupby(returned).cumcount().to_numpy()
    places = first + turn % np.maximum(last - first, 1)
    return np.where(last > first, order[places.clip(max=len(order) - 1)], -1)


def _hashes(points: np.ndarray, y: np.ndarray) -> np.ndarray:
    frame = pd.DataFrame(points).assign(label=y.astype(int))
    return pd.util.hash_pandas_object(frame, index=False).to_numpy()


def _checked_weights(given: Any, rows: np.ndarray) -> np.ndarray | None:
    if given is None:
        return None
    weights = pd.to_numeric(np.ravel(given), errors="coerce").astype(float)
    if len(weights) != len(rows) or not (np.isfinite(weights) & (weights > 0)).all():
        raise NonsenseError("its sample_weight_ is not a positive number for each returned row")
    if (rows < 0).any():
        raise NonsenseError("it has a sample_weight_, but only the table's own rows can have one")
    return weights
