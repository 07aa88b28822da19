"""The first steps of the jobs that score policies: the table, its folds, and what was settled."""

from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from rarelab.data.dataset import Dataset, load_dataset
from rarelab.data.limits import workers_that_fit
from rarelab.data.table import located
from rarelab.files import check_writable
from rarelab.model.folds import FoldSet
from rarelab.report.screen import Screen
from rarelab.settings import ScoringSettings
from rarelab.tuning.workers.base import Workers

S = TypeVar("S", bound=ScoringSettings)


def read(settings: ScoringSettings, screen: Screen, frames: dict[str, pd.DataFrame]) -> Dataset:
    if settings.summary:
        check_writable(settings.summary)
    data = load_dataset(settings, frames.get("data"), frames.get("test_data"))
    pa.default_memory_pool().release_unused()  # or Arrow keeps the room that the raw table took
    screen.table_read(data.profile())
    return data


def search_repeats(data: Dataset) -> tuple[int, int]:
    """Repeats of the folds that all trials share, and of the fresh ones for finalists."""
    rare, cells = np.bincount(data.train.y).min(), data.train.values.size
    shared = 2 if rare < 60 and cells < 200_000 else 1
    if rare >= 2_000 or len(data.train.y) > 500_000:
        return shared, 0
    return shared, 2 if cells < 200_000 else 1


def settled(settings: S, data: Dataset, repeats: int, **more: object) -> S:
    """The settings with nothing left to a default that depends on the place or the release."""
    found = {
        "data": data.source.location,
        "test_data": settings.test_data and located(settings.test_data),
        "target": data.target,
        "positive": str(data.labels.positive),
        "repeats": repeats,
    }
    return settings.model_copy(update=found | more)


def hand_over(folds: FoldSet, workers: Workers) -> None:
    workers.load(folds, workers_that_fit(folds.values.size))
