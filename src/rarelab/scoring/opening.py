"""Opening new rows for models: read as those expect, and with their history columns."""

from dataclasses import dataclass, replace

import pandas as pd

from rarelab.columns.dates import with_date_format
from rarelab.errors import Notice
from rarelab.history import coverage
from rarelab.history.reading import with_history
from rarelab.locations import Location
from rarelab.runtime.events import is_among_columns
from rarelab.runtime.model import Model
from rarelab.runtime.recipe import Recipe
from rarelab.settings import FileSettings, NewRowsSettings, ScoreSettings
from rarelab.sources.opening import open_source
from rarelab.sources.passes import Progress, silent
from rarelab.sources.source import Source


@dataclass(frozen=True)
class NewTable:
    """What the user says of new rows. `target` is their label's column, if that was renamed."""

    rows: Source | Location | pd.DataFrame
    history: Location | pd.DataFrame | None = None
    cold_start: bool = False
    file_options: FileSettings = FileSettings()
    date_format: str | None = None
    target: str | None = None

    @classmethod
    def of(cls, given: NewRowsSettings | ScoreSettings, file_options: FileSettings) -> "NewTable":
        return cls(
            rows=given.data_location,
            history=given.location("history"),
            cold_start=given.cold_start,
            file_options=file_options,
            date_format=given.date_format,
            target=getattr(given, "target", None),
        )

    def as_read_by(self, model: Model) -> Model:
        """Return a model that reads this table's dates and numbers."""
        # Numbers that the source has rewritten must not be read by the stored marks again.
        are_rewritten = self.file_options.model_fields_set & {"decimal", "thousands"}
        marks, recipe = None if are_rewritten else model.marks, Recipe.of_model(model)
        return replace(
            model,
            columns=with_date_format(model.columns, self.date_format),
            marks=marks,
            history=recipe.for_file(self.date_format, marks).as_json() if recipe else None,
        )


@dataclass(frozen=True)
class OpenRows:
    """A source whose batches have all that each of the `models` needs."""

    source: Source
    models: list[Model]
    notices: list[Notice]


def open_rows(
    table: NewTable,
    models: list[Model],
    progress: Progress = silent,
    keeps_blank_rows: bool = False,
    takes_history_columns: bool = True,
) -> OpenRows:
    """Open a table for some models, and refuse a history that lacks what they look back on.

    If it `takes_history_columns`, rows that bring those along need no history.
    """
    models = _with_distinct_history_names([table.as_read_by(model) for model in models])
    if not isinstance(source := table.rows, Source):
        source = open_source(source, table.file_options, keeps_blank_rows)
    histories = [] if table.history is None else [open_source(table.history, table.file_options)]
    recipes = [recipe for model in models if (recipe := Recipe.of_model(model))]
    notices = [coverage.not_needed()] if histories and not recipes else []
    # Where models share a recipe, rows must begin with the earliest log to go without a history.
    recipes.sort(key=lambda recipe: -(recipe.start or 0))
    for recipe in {recipe.names[0]: recipe for recipe in recipes}.values():
        has_columns = all(is_among_columns(source.columns, name) for name in recipe.names)
        if has_columns and takes_history_columns and not histories:
            continue
        extended = with_history(
            source, recipe.with_target(table.target), histories, table.cold_start, progress
        )
        source = extended.source
        notices += [notice for notice in extended.notices if notice not in notices]
    return OpenRows(source, models, notices)


def _with_distinct_history_names(models: list[Model]) -> list[Model]:
    """Rename the history columns of each further recipe, where one name can mean two things."""
    recipes, renamed = list[Recipe](), []
    for model in models:
        if (recipe := Recipe.of_model(model)) and recipe not in recipes:
            recipes.append(recipe)
        if recipe and (place := recipes.index(recipe)):
            suffix = f" (recipe {place + 1})"
            columns = [
                column | {"name": column["name"] + suffix} if column.get("is_history") else column
                for column in model.columns
            ]
            model = replace(model, columns=columns, history=recipe.with_suffix(suffix).as_json())
        renamed.append(model)
    return renamed
