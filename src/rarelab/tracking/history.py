"""`rarelab.add_history`: preparing rows for a model that has history features."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from rarelab.advice import as_parameters, refusals_in_python
from rarelab.locations import Location
from rarelab.runtime.recipe import Recipe
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.sources.source import as_frame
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
        model = load_model(uri).model
    table = NewTable(
        _path_or_frame(rows), None if history is None else _path_or_frame(history), cold_start
    )
    with refusals_in_python():
        opened = open_rows(table, [model], keeps_blank_rows=True, takes_history_columns=False)
    for notice in opened.notices:
        warnings.warn(as_parameters(notice.message), stacklevel=2)
    read = opened.source.whole().reset_index(drop=True)
    given = read if not isinstance(table.rows, pd.DataFrame) else table.rows
    names = recipe.names if (recipe := Recipe.of_model(model)) else []
    # In float64, because that is what a typed signature asks for.
    columns = read[names].astype(float).set_axis(given.index)
    return pd.concat([given.drop(columns=names, errors="ignore"), columns], axis=1)


def _path_or_frame(table: Any) -> Location | pd.DataFrame:
    return Location(str(table)) if isinstance(table, str | Path) else as_frame(table)
