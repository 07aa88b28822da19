"""Telling whether a model has learnt from some rows, by hashes that give none of them away."""

import numpy as np
import pandas as pd
from scipy import stats

from rarelab.columns.rows import Rows
from rarelab.runtime.card import RowHashes
from rarelab.runtime.columns import Column, sources
from rarelab.runtime.model import Model
from rarelab.samplers.view import evenly_spaced

_STORED_HASHES, _HASHED_ROWS = 20_000, 400_000
# The hashes are cut so short that about one in so many of all possible rows matches by chance.
# Trying every row then finds far more strangers than training rows.
_ROWS_A_MATCH = 1_000
_CHANCE = 1e-3


def hashes_of(columns: list[Column], rows: Rows, table_rows: int) -> RowHashes:
    """Hash a uniform sample of the training rows."""
    sample = rows.take(evenly_spaced(np.arange(len(rows)), _HASHED_ROWS))
    hashes, counts = np.unique(_hashes(columns, sample), return_counts=True)
    # The least hashes are a random sample of the rows, and a new row knows if it belongs.
    kept = hashes[:_STORED_HASHES]
    shift = max(int(kept[-1]) // (len(kept) * _ROWS_A_MATCH), 1).bit_length() - 1
    return RowHashes(
        least=kept >> np.uint64(shift),
        shift=shift,
        hashed_share=float(counts.sum() / table_rows),
        duplicate_share=float(counts[counts > 1].sum() / counts.sum()),
    )


def can_tell(model: Model, rows: Rows) -> bool:
    """Tell whether a model would recognise its training rows, whatever history they came with."""
    if not model.profile or model.profile.hashes.cover_history:
        return False
    return not model.history or rows.event_keys is not None


def seen_share(columns: list[Column], training: RowHashes, rows: Rows) -> float:
    """Estimate the share of these rows that are training rows, beyond what duplicates explain."""
    stored, usual = training.least, training.duplicate_share
    usual += (1 - usual) * len(stored) / (int(stored[-1]) + 1)
    hashes = _of_values(rows.values) if training.cover_history else _hashes(columns, rows)
    hashes = hashes >> np.uint64(training.shift)
    asked = hashes if len(stored) < _STORED_HASHES else hashes[hashes <= stored[-1]]
    known = np.isin(asked, stored).sum()
    if stats.poisson.sf(known - 1, usual * len(asked)) > _CHANCE:
        return 0.0
    return float(min((known / len(asked) - usual) / (1 - usual) / training.hashed_share, 1))


def _hashes(columns: list[Column], rows: Rows) -> np.ndarray:
    """Hash the rows' own cells. History columns differ with the history that was given."""
    is_own = [not column.get("is_history") for column in sources(columns)]
    hashes = _of_values(rows.values[:, is_own]) if any(is_own) else np.zeros(len(rows), np.uint64)
    return hashes if rows.event_keys is None else hashes + rows.event_keys


def _of_values(values: np.ndarray) -> np.ndarray:
    return pd.util.hash_pandas_object(pd.DataFrame(values, copy=False), index=False).to_numpy()
