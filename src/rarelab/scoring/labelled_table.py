"""Opening a table of new rows with their labels, as a model's own table was read."""

from dataclasses import dataclass, replace
from typing import Any

from rarelab.columns.labels import Labels, explained_units
from rarelab.columns.names import find_column, has_column
from rarelab.errors import InputError, Notice
from rarelab.locations import LOCATION_SETTINGS
from rarelab.plan.labelled import Labelled
from rarelab.plan.roles import Roles
from rarelab.plan.row_reader import RowReader
from rarelab.runtime.columns import Column
from rarelab.runtime.model import Model
from rarelab.runtime.recipe import Recipe
from rarelab.scoring.opening import NewTable, open_rows
from rarelab.settings import NewRowsSettings, SplitSettings
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source


@dataclass(frozen=True)
class LabelledTable:
    """`source` has all rows, and `labelled` all but the newest that still lack labels.

    If no row has a label, that has all rows, and the `reader` has no labels.
    """

    source: Source
    labelled: Labelled
    models: list[Model]
    settings: SplitSettings
    reader: RowReader
    notices: list[Notice]


def open_labelled(
    given: NewRowsSettings,
    models: list[Model],
    passes: Passes,
    takes_history_columns: bool,
    source: Source | None = None,
) -> LabelledTable:
    """Read a table as the first model's own was read, or survey a long one.

    `source` is the table, if it is open already.
    """
    stored = models[0].settings
    settings = settings_for_new_rows(given, stored)
    table = replace(NewTable.of(given, settings), rows=source or given.data_location)
    opened = open_rows(table, models, passes.progress, takes_history_columns=takes_history_columns)
    source, first, columns = opened.source, opened.models[0], list(opened.source.head.columns)
    if not source.has_rows:
        raise InputError(f"{source.name} has no rows.")
    settings = _without_absent_columns(settings, given, stored, columns)
    target = settings.target and find_column(settings.target, columns, "--target")
    if by := getattr(given, "by", None):  # before any long pass
        find_column(by, columns, "--by")

    positive, classes = first.positive, frozenset(first.classes or [])
    read = Labelled.read(source, target, positive, settings.seed, passes, digests=True)
    roles, labels = Roles.of(read.frame, settings, known_columns(first)), None
    labelled = read.without_newest(roles.time, positive, settings.seed, passes, classes)
    if (counts := labelled.counts).blank(classes) < counts.rows:
        labels = Labels(first.labels, classes or frozenset(counts.counts))
        with explained_units(source.head):
            labels.check(counts)
    reader = RowReader(target, labels, roles, top_k=settings.top_k)
    notices = opened.notices + labelled.notices
    return LabelledTable(read.source, labelled, opened.models, settings, reader, notices)


def known_columns(model: Model) -> list[Column]:
    """List the columns of which a model knows how they are read, which may include its time."""
    recipe = Recipe.of_model(model)
    return model.columns + ([recipe.clock.column] if recipe else [])


def require_time(stored: dict[str, Any], need: str, advice: str = "") -> None:
    """Refuse a model without a time column. `need` says what wants one."""
    if not stored.get("time_column"):
        raise InputError(
            f"{need}, but this model was searched without a time column. {advice}Run `rarelab "
            "search` again with --time-column."
        )


def settings_for_new_rows(given: NewRowsSettings, stored: dict[str, Any]) -> SplitSettings:
    """Join a model's stored settings with those given.

    A negative rate is not taken over: new rows are more often whole than sampled alike.
    """
    if getattr(given, "top_k", None):
        require_time(stored, "--top-k needs each row's day")
    values = stored | {"negative_rate": None, "time_gap": None} | given.given(*LOCATION_SETTINGS)
    return SplitSettings.resolve(
        **{k: v for k, v in values.items() if k in SplitSettings.model_fields}
    )


def _without_absent_columns(
    settings: SplitSettings, given: NewRowsSettings, stored: dict[str, Any], columns: list[str]
) -> SplitSettings:
    """Unset the stored roles whose columns this table lacks."""
    roles = ("target", "sample_weight", "group_column", "time_column")
    top_k = getattr(given, "top_k", None)
    unnamed = [role for role in roles if role not in given.given()]
    absent = [role for role in unnamed if not has_column(getattr(settings, role), columns)]
    if "time_column" in absent and top_k:
        find_column(stored["time_column"], columns, "--top-k")
    unset: dict[str, Any] = dict.fromkeys([*absent, "top_k"] if "time_column" in absent else absent)
    if not all(has_column(name, columns) for name in settings.entities):
        unset |= {"entities": [], "top_k": top_k}
    return settings.model_copy(update=unset)
