"""`rarelab.add_history`: preparing rows for a model that has history features."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from rarelab.advice import as_parameters, refusals_in_python
from rarelab.history import coverage
from rarelab.history.reading import with_history
from rarelab.history.recipe import Recipe
from rarelab.sources.opening import open_source
from rarelab.sources.source import Source, as_frame
from rarelab.tracking.loading import load_model
from rarelab.tracking.store import session


def add_history(uri: str, rows: Any, history: Any = None, cold_start: bool = False) -> pd.DataFrame:
    """Add the history columns that a registered model needs, so that it can score these rows.

    The rows are history for each other too, and so are their labels once the delay has passed.
    A row that is also in `history` counts once. For a model without history features, the rows
    come back as they are.

    Parameters
    ----------
    uri : str
        Such as ``models:/NAME@champion``.
    rows : pandas or polars DataFrame, list of dicts, or whatever ``--data`` takes
        The rows to be scored, with the columns of the training log.
    history : the same, optional
        Earlier rows, with their labels where known. Of Parquet files, only the row groups that
        the model's windows reach are read.
    cold_start : bool, default=False
        Go on, with a warning, even if the history lacks what the model looks back on.

    Returns
    -------
    rows : pandas DataFrame
        The same rows in the same order, ready for ``mlflow.pyfunc`` or a served model.

    Raises
    ------
    RareLabError
        If a column is missing, or a time or a label cannot be read. Also if the history is missing,
        too short, stale, without labels or of other entities.

    Examples
    --------
    >>> ready = add_history("models:/fraud@champion", today, "log.parquet")  # doctest: +SKIP
    >>> mlflow.pyfunc.load_model("models:/fraud@champion").predict(ready)  # doctest: +SKIP
    """
    with session():
        stored_model = load_model(uri).model
    given = None if isinstance(rows, str | Path) else as_frame(rows)
    source = _reader(rows if given is None else given)
    histories = [] if history is None else [_reader(history)]
    notices, names = [coverage.not_needed()] if histories else [], []
    if recipe := Recipe.of_model(stored_model):
        with refusals_in_python():
            added = with_history(
                source, recipe.for_file(None, stored_model.marks), histories, cold_start
            )
        source, notices, names = added.source, added.notices, recipe.names
    for notice in notices:
        warnings.warn(as_parameters(notice.message), stacklevel=2)
    found = source.whole().reset_index(drop=True)
    # In float64, because that is what a typed signature asks for.
    columns, own = found[names].astype(float), found if given is None else given
    return pd.concat(
        [own.drop(columns=names, errors="ignore"), columns.set_axis(own.index)], axis=1
    )


def _reader(table: Any) -> Source:
    source = str(table) if isinstance(table, str | Path) else as_frame(table)
    return open_source(source, keeps_blank_rows=True)
