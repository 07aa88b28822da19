"""The published experiments, run as their authors did: library classifiers, one fit a split."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from imblearn import over_sampling, under_sampling
from lightgbm import LGBMClassifier
from pydantic import BaseModel
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from rarelab.measures.curve import measure
from rarelab.measures.kl import gaussian_kl
from rarelab.samplers.cssmc import CSSMC
from rarelab.samplers.entropy import EntropyOverSampler, EntropyUnderSampler
from rarelab.samplers.hard_negative import HardNegativeSampler

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the checkout's folder.
_FOLDERS = (_PACKAGE / "protocols", _PACKAGE.parents[1] / "experiments" / "reproduce")
_OWN = (CSSMC, EntropyOverSampler, EntropyUnderSampler, HardNegativeSampler)
_CLASSIFIERS = (LGBMClassifier, RandomForestClassifier, DecisionTreeClassifier)
_CLASSES: dict[str, Any] = {
    **vars(over_sampling),
    **vars(under_sampling),
    **{kind.__name__: kind for kind in (*_OWN, *_CLASSIFIERS)},
}


class PublishedSetup(BaseModel):
    use: str
    params: dict[str, Any] = {}

    def make(self, seed: int) -> Any:
        made = _CLASSES[self.use](**self.params)
        common = {"random_state": seed, "n_jobs": -1}
        return made.set_params(**{k: v for k, v in common.items() if k in made.get_params()})


class Arm(BaseModel):
    """A `slow` arm runs on the first split only. A `weighted` one uses the sampler's weights."""

    name: str
    sampler: PublishedSetup | None = None
    classifiers: list[str]
    weighted: bool = False
    slow: bool = False
    published: dict[str, float] = {}


class Protocol(BaseModel):
    title: str
    repeats: int
    shown: list[str]
    classifiers: dict[str, PublishedSetup]
    arms: list[Arm]

    @classmethod
    def read(cls, name: str, repeats: int | None) -> "Protocol":
        folder = next(folder for folder in _FOLDERS if folder.is_dir())
        values = yaml.safe_load((folder / f"{name}.yaml").read_bytes())
        return cls(**values | {"repeats": repeats or values["repeats"]})

    @property
    def published(self) -> dict[tuple[str, str], dict[str, float]]:
        """An arm's published figures belong to its first classifier."""
        return {(arm.name, arm.classifiers[0]): arm.published for arm in self.arms}


@dataclass(frozen=True)
class Sample:
    X: np.ndarray
    y: np.ndarray
    test_X: np.ndarray
    test_y: np.ndarray


def card_samples(X: np.ndarray, y: np.ndarray, repeats: int) -> Iterator[Sample]:
    """Stratified 70/30 splits, both sides scaled as the training rows are."""
    for seed in range(repeats):
        train, test = train_test_split(
            np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed
        )
        scaler = StandardScaler().fit(X[train])
        yield Sample(scaler.transform(X[train]), y[train], scaler.transform(X[test]), y[test])


def run_arms(protocol: Protocol, sample: Sample, repeat: int) -> Iterator[dict[str, Any]]:
    for arm in protocol.arms:
        if arm.slow and repeat > 0:
            continue
        X, y, weights, started = sample.X, sample.y, None, time.monotonic()
        if arm.sampler:
            sampler = arm.sampler.make(repeat)
            with warnings.catch_warnings(action="ignore"):  # a missed epsilon is part of the study
                X, y = sampler.fit_resample(X, y)
            weights = sampler.sample_weight_ if arm.weighted else None
        facts = {"rows": len(y), "sampler_seconds": time.monotonic() - started}
        facts["kl"] = gaussian_kl(sample.X[sample.y == 0], X[y == 0])
        for name in arm.classifiers:
            started = time.monotonic()
            model = protocol.classifiers[name].make(repeat).fit(X, y, sample_weight=weights)
            facts["fit_seconds"] = time.monotonic() - started
            scores = measure(sample.test_y, model.predict_proba(sample.test_X)[:, 1], 0.5)
            yield {"arm": arm.name, "classifier": name, **scores, **facts}
