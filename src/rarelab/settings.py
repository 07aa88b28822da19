"""Every setting of every command, once. The flags, configs and keyword arguments follow from it."""

import codecs
import math
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    model_validator,
)

from rarelab.config import FORMAT_VERSION, merged, without_passwords
from rarelab.errors import InputError, suggestion
from rarelab.locations import (
    FRAME,
    LOCATION_SETTINGS,
    TABLE_SETTINGS,
    Location,
    check_tables,
    flag,
    is_database,
    with_implied_databases,
    without_replaced_tables,
)
from rarelab.urls import without_password

MAX_WINDOWS = 100
DEFAULT_CONFIDENCE = 0.9
# The warnings of `evaluate` that say that a model is no longer sound.
ALARMS = ("worse", "shift", "alert_rate")
_HISTORY = "Earlier rows, with their labels where known, for history features."
_COLD_START = "Go on even if the history lacks what the model looks back on."
_TEST_DATA = "A table of test rows. Default: a share of the data."
_BY = "Also score each value of this column, or each day, week or month of a date."
_TRUST = "Columns that are known when a row is scored, however well they predict the label."
_OWN_SAMPLERS = "Your own sampler, as package.module:Class, if the policy has one."
_BY_CLASS = "Of several classes it holds for each rare one, or name some as A=0.9,B=0.8."
_TOP_K = "Also report the precision among each day's so many highest scores."


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _items(value: Any) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list | tuple) else [str(value)]


def _names(value: Any) -> list[str]:
    if isinstance(value, list | tuple) and any(hasattr(item, "get_params") for item in value):
        raise ValueError(
            "samplers and classifiers go by name here, as a model holds no pickle. Name a sampler "
            "of your own as 'package.module:Class', or search any estimators with RareLabClassifier"
        )
    return list(dict.fromkeys(name.strip() for name in _text(value).split(",") if name.strip()))


def _assignments(value: Any) -> dict[str, str]:
    if isinstance(value, dict):
        nested = {name: own for name, own in value.items() if isinstance(own, dict)}
        flat = {f"{owner}.{k}": v for owner, own in nested.items() for k, v in own.items()}
        return {str(k): _text(v) for k, v in (value | flat).items() if k not in nested}
    parts = " ".join(_items(value)).replace(";", " ").split()
    pairs = [part.partition("=") for part in parts]
    if not all(name and text for name, _, text in pairs):
        raise ValueError("write it as 'lightgbm.num_leaves=8:64 cssmc.allocation=equal'")
    return {name: text for name, _, text in pairs}


def _tables(value: Any) -> list[dict[str, Any]]:
    """Read a list of tables, each as its settings. A comma in a file's own name separates none."""
    tables = []
    for entry in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(entry, dict):
            text = str(entry)  # a database's URL may have commas, and so may a signed link
            is_whole = is_database(text) or text.startswith(FRAME) or "?" in text
            is_whole = is_whole or os.path.exists(os.path.expanduser(text))
            addresses = re.split(r",(?=[\w+]+://)", text) if is_whole else _names(text)
            tables += [{"data": address} for address in addresses]
            continue
        own = {str(name).replace("-", "_"): setting for name, setting in entry.items()}
        if "data" not in own:
            raise ValueError("each table needs its file, as in '- {data: a.csv, target: fraud}'")
        for name in own.keys() - SplitSettings.model_fields:
            close = suggestion(name, SplitSettings.model_fields)
            raise ValueError(f"{name!r} is no setting of one table.{close}".rstrip("."))
        tables.append(own)
    return tables


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError("use an encoding's name, such as cp1252, cp949 or utf-16") from None


def _number_or_column(value: Any) -> float | str:
    try:
        number = float(value)
    except ValueError:
        return str(value)
    if not 0 < number < math.inf:
        raise ValueError("give a number above 0, or a column's name")
    return number


def _minimum(value: Any) -> float | dict[str, float]:
    """Read a number, or some classes' as CLASS=0.9,OTHER=0.8. A name may hold a comma or a sign."""
    if isinstance(value, str) and "=" in value:
        pairs = re.split(r"=\s*([^=,;\s]+)\s*(?:[,;]|$)", value.strip())
        value = dict(zip(map(str.strip, pairs[::2]), pairs[1::2], strict=False))
        value |= {pairs[-1]: "nan"} if pairs[-1] else {}
    try:
        minimum = {str(k): float(v) for k, v in value.items()} if isinstance(value, dict) else None
        numbers = list(minimum.values()) if minimum else [float(value)]
    except (TypeError, ValueError):
        numbers = [math.nan]
    if not all(0 < number <= 1 for number in numbers):
        raise ValueError("give a number above 0 and up to 1, or some classes' as A=0.9,B=0.8")
    return minimum or numbers[0]


def _alarms(names: list[str]) -> list[str]:
    if not set(names) <= {*ALARMS, "any"}:
        raise ValueError(f"give any, or some of {','.join(ALARMS)}")
    return list(ALARMS) if "any" in names else names


def _usable_model_name(name: str) -> str:
    if not 0 < len(name.strip()) <= 256:
        raise ValueError("a model's name has 1 to 256 characters")
    if set(name) & set("/:@%#?\\'\""):
        raise ValueError(
            "a model's name is part of its URI, so leave out / : @ % # ? \\ and quotes"
        )
    return name


Text = Annotated[str, BeforeValidator(_text)]
Names = Annotated[list[str], BeforeValidator(_names)]
# Not split here: only the table can tell whether a comma is part of a column's name.
ColumnNames = Annotated[list[str], BeforeValidator(_items)]
ModelName = Annotated[Text, AfterValidator(_usable_model_name)]
Cost = Annotated[float | str, BeforeValidator(_number_or_column)]
Minimum = Annotated[float | dict[str, float], BeforeValidator(_minimum)]
MetricName = Literal["pr_auc", "roc_auc", "f1"]


def _about(description: str, default: Any = None, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


def _require_one(settings: BaseModel, names: tuple[str, ...], clash: str) -> None:
    given = [flag(name) for name in names if getattr(settings, name) is not None]
    if len(given) > 1:
        raise ValueError(f"{' and '.join(given)} {clash}. Give one of them.")


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
    _config_file: Path | None = PrivateAttr(None)

    @property
    def config_file(self) -> Path | None:
        return self._config_file

    @classmethod
    def resolve(cls, config: str | Path | None = None, **given: Any) -> Self:
        """Values given directly win over those of the YAML `config`. Empty means not given."""
        try:
            settings = cls(**merged(config, given))
        except ValidationError as error:
            raise InputError(" ".join(cls._explain(fault) for fault in error.errors())) from None
        settings._config_file = Path(config) if config else None
        return settings

    @classmethod
    def _explain(cls, fault: Any) -> str:
        reason = fault["msg"].removeprefix("Value error, ")
        if not fault["loc"]:
            return reason
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            return f"There is no setting {name!r}.{suggestion(name, cls.model_fields)}"
        if fault["type"] == "missing":
            return f"{flag(name)} is required."
        return f"{flag(name)} cannot be {fault['input']!r}: {reason[0].lower()}{reason[1:]}."

    def given(self, *but: str) -> dict[str, Any]:
        """The settings that were not left to their defaults."""
        return self.model_dump(exclude_unset=True, exclude=set(but))

    def location(self, role: str) -> Location | None:
        """Return where the table is that a setting such as `history` names, if it names one."""
        return Location.of(vars(self), role)

    @property
    def data_location(self) -> Location:
        return self.location("data") or Location("payments")

    def as_config(self) -> dict[str, Any]:
        """What `resolve` reads back, without any passwords."""
        values = self.model_dump(mode="json", exclude_none=True)
        return {"format_version": FORMAT_VERSION, **without_passwords(values)}


class FileSettings(Settings):
    separator: str | None = _about("The field separator. Default: it is detected.")
    encoding: Annotated[str, AfterValidator(_known_encoding)] = _about(
        "The encoding of a text file.", "utf-8"
    )
    decimal: Literal[".", ","] = _about("The decimal mark.", ".")
    thousands: Literal[",", ".", "'", "space"] | None = _about("The thousands separator.")
    skip_rows: int | None = _about(
        "The number of lines above the header. Default: it is detected.", ge=0
    )
    header: bool = _about("If false, the columns are named column1, column2 and so on.", True)
    sheet: Text | None = _about("The sheet to read, if the workbook has several.")


class DataInDatabase(Settings):
    table: Text | None = _about("The table or view to read, if --data is a database's URL.")
    query: Text | None = _about("The SELECT statement to read, in place of --table.")


class HistoryInDatabase(Settings):
    history_table: Text | None = _about(
        "The history's table, in the database of --history or else of --data."
    )
    history_query: Text | None = _about("The history's SELECT statement, in place of its table.")


class HeldOutInDatabase(Settings):
    test_table: Text | None = _about(
        "The test rows' table, in the database of --test-data or else of --data."
    )
    test_query: Text | None = _about("The test rows' SELECT statement, in place of their table.")


class SourceSettings(DataInDatabase, FileSettings):
    """The settings of a command that reads a table from any source."""

    @model_validator(mode="before")
    @classmethod
    def _implied_databases(cls, values: dict[str, Any]) -> dict[str, Any]:
        return with_implied_databases(values)

    @model_validator(mode="after")
    def _tables_have_databases(self) -> Self:
        if not getattr(self, "tables", None):  # each of those is checked on its own
            check_tables(vars(self))
        return self


class OutputSettings(Settings):
    output: Text = _about(
        "Where to write: a .csv, .tsv, .csv.gz, .parquet or .xlsx file, here or in an object "
        "store, or a database's URL.",
        ...,
    )
    output_table: Text | None = _about("The table to write, if --output is a database's URL.")
    if_exists: Literal["fail", "append", "replace"] | None = _about(
        "What to do if the output exists: fail, append or replace. Default: fail for a table, "
        "and replace for a file."
    )

    @model_validator(mode="after")
    def _whole_output(self) -> Self:
        if is_database(self.output) and not self.output_table:
            raise ValueError("--output is a database. Name the table to write with --output-table.")
        if self.if_exists == "append" and not is_database(self.output):
            raise ValueError(
                "--if-exists append needs a database's URL in --output: a file is written whole."
            )
        return self


class TableSettings(SourceSettings):
    data: Text | None = _about(
        "A CSV, TSV, JSON Lines, Parquet, Feather, xlsx, xls or ARFF file, compressed or not, a "
        "folder of Parquet parts or a Delta table, here or in an object store; a database's URL; "
        "or hacide, payments_log or openml:ID. Default: generated payments."
    )
    target: Text | None = _about("The label's column.")
    positive: Text | None = _about(
        "The positive label. Default: the rarer of two, or each of several classes in turn."
    )
    drop: ColumnNames = _about("Columns to leave out, with commas between.", [])
    categorical: ColumnNames = _about(
        "Columns to read as categories, whatever they hold. Name the target to keep classes "
        "that look like typos.",
        [],
    )
    na_values: Names = _about("Further values that mean missing, such as -999.", [])
    date_format: str | None = _about("How dates are written, such as %d/%m/%Y.")
    seed: int = _about("Seeds the split, the folds, the search and the models.", 0, ge=0, lt=2**31)


class SplitSettings(HeldOutInDatabase, HistoryInDatabase, TableSettings):
    test_data: Text | None = _about(_TEST_DATA)
    test_size: float = _about("The share of rows held out for the test.", 0.25, gt=0, lt=1)
    split: Literal["auto", "random", "group", "time"] = _about(
        "auto splits by an id or by time where a random split would flatter the model, and stores "
        "that choice as group or time.",
        "auto",
    )
    group_column: Text | None = _about(
        "A column, such as a customer id, whose rows must stay on one side of every split."
    )
    time_column: Text | None = _about(
        "A date or time column. Every split then trains on earlier rows and scores later ones."
    )
    folds: int | None = _about(
        "The number of cross-validation folds. Default: usually 5.", ge=2, le=20
    )
    repeats: int | None = _about(
        "How often to repeat the cross-validation. Default: by the table's size.", ge=1, le=100
    )
    time_gap: Text | None = _about("The delay before a label is known, such as 30d.")
    entities: ColumnNames = _about(
        "Columns such as card,terminal, whose earlier rows give each row history features.", []
    )
    windows: Names = _about(
        "How far those look back, such as 1d,7d,30d. Default: by the log's span and rhythm.",
        [],
    )
    history: Text | None = _about(_HISTORY)
    cold_start: bool = _about(_COLD_START, False)
    top_k: int | None = _about(_TOP_K, ge=1)
    trust: ColumnNames = _about(_TRUST, [])
    increasing: ColumnNames = _about("Columns with which the probability may only rise.", [])
    decreasing: ColumnNames = _about("Columns with which the probability may only fall.", [])
    sample_weight: Text | None = _about("The column that holds each row's weight.")
    negative_rate: float | None = _about(
        "The share of the real negatives that the table holds.", gt=0, le=1
    )

    @model_validator(mode="after")
    def _needed_settings(self) -> Self:
        needs = dict.fromkeys(["time_gap", "entities", "top_k"], "time_column")
        for name, needed in (needs | {"windows": "entities", "history": "entities"}).items():
            if getattr(self, name) and not getattr(self, needed):
                raise ValueError(f"{flag(name)} needs {flag(needed)}.")
        if len(self.windows) > MAX_WINDOWS:
            raise ValueError(
                f"--windows lists {len(self.windows):,} windows; the limit is {MAX_WINDOWS}. "
                "Give a few, such as 1d,7d,30d."
            )
        if self.is_split_chosen and not getattr(self, needed := f"{self.split}_column"):
            raise ValueError(f"--split {self.split} needs {flag(needed)}.")
        return self

    @property
    def costs(self) -> tuple[float | str | None, float | str | None]:
        """The costs of a false alarm and of a miss, for a command that has a threshold rule."""
        return getattr(self, "cost_false_alarm", None), getattr(self, "cost_miss", None)

    @property
    def is_split_chosen(self) -> bool:
        """Whether the group or time column is one that `--split auto` has chosen."""
        return self.split in ("group", "time")


class SpaceSettings(Settings):
    clusters: Text | None = _about(
        "The number of clusters in CSSMC: a value (15), range (5:40) or list (5,10,20)."
    )
    sample_size: Text | None = _about(
        "The majority rows that an undersampler keeps: a value, range or list."
    )
    bins: Text | None = _about(
        "The bins for each column in the entropy samplers: a value, range or list."
    )
    epsilon: Text | None = _about(
        "The entropy gap that the entropy samplers accept: a value, range or list."
    )
    params: Annotated[dict[str, str], BeforeValidator(_assignments)] = _about(
        "Any other setting, such as 'lightgbm.num_leaves=8:64 cssmc.allocation=equal'.", {}
    )


class RunSettings(Settings):
    experiment: Text | None = _about("The MLflow experiment. With mlflow run: --experiment-name.")
    summary: Path | None = _about("Write the result to this JSON file.")


class ThresholdSettings(Settings):
    beta: float | None = _about("Choose the threshold by F-beta. Default: F1.", gt=0)
    min_precision: Minimum | None = _about(
        f"Choose the threshold with the best recall at this precision. {_BY_CLASS}"
    )
    min_recall: Minimum | None = _about(
        f"Choose the threshold with the best precision at this recall. {_BY_CLASS}"
    )
    confidence: float | None = _about(
        "The probability that min_recall or min_precision holds on new rows. Default: 0.9.",
        ge=0.5,
        lt=1,
    )
    alert_rate: float | None = _about(
        "Choose the threshold that flags this share of the rows.", gt=0, lt=1
    )
    cost_false_alarm: Cost | None = _about(
        "The cost of a false alarm: a number or a column. It needs cost_miss."
    )
    cost_miss: Cost | None = _about("The cost of a missed positive: a number or a column.")

    @model_validator(mode="before")
    @classmethod
    def _default_confidence(cls, values: dict[str, Any]) -> dict[str, Any]:
        has_minimum = values.get("min_recall") or values.get("min_precision")
        return {"confidence": DEFAULT_CONFIDENCE} | values if has_minimum else values

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.cost_false_alarm is None) != (self.cost_miss is None):
            raise ValueError("Give --cost-false-alarm and --cost-miss together.")
        if self.confidence and not (self.min_recall or self.min_precision):
            raise ValueError("--confidence needs --min-recall or --min-precision.")
        minimums: tuple[str, ...] = ("min_precision", "min_recall")
        if isinstance(self.min_precision, dict) and isinstance(self.min_recall, dict):
            named = [{name.casefold() for name in getattr(self, m)} for m in minimums]
            minimums = minimums if named[0] & named[1] else minimums[:1]  # each has its own class
        _require_one(self, ("beta", *minimums, "alert_rate", "cost_miss"), "each set the threshold")
        return self

    @property
    def names_classes(self) -> bool:
        return isinstance(self.min_recall, dict) or isinstance(self.min_precision, dict)

    @property
    def minimums(self) -> dict[str, float]:
        """The least recall or precision of a binary label, by the score's name."""
        given = {"recall": self.min_recall, "precision": self.min_precision}
        return {score: least for score, least in given.items() if isinstance(least, float)}

    @property
    def promised_confidence(self) -> float | None:
        """The confidence, if it calls for a safety margin. Half of all runs need none."""
        return self.confidence if self.confidence and self.confidence > 0.5 else None

    @property
    def rule(self) -> dict[str, Any]:
        """The settings of the threshold rule, which are none for the default rule."""
        return self.model_dump(include=set(ThresholdSettings.model_fields), exclude_none=True)


class ModelSettings(ThresholdSettings):
    refit: bool = _about("Fit the registered model on all rows, once it has been tested.", True)
    signature: Literal["auto", "open", "named", "typed"] = _about(
        "What the model's signature says of its inputs.", "auto"
    )


class ScoringSettings(RunSettings, SpaceSettings, SplitSettings):
    metric: MetricName = _about("The score by which trials are ranked.", "pr_auc")
    samplers: Names = _about(
        "Sampler names, with commas between, or all. Name your own as package.module:Class.", []
    )
    scheduler: str | None = _about("The address of a Dask scheduler, to score trials there.")
    n_jobs: int | None = _about("The cores to use. Default, or -1: all.", ge=-1)

    @model_validator(mode="after")
    def _some_jobs(self) -> Self:
        if self.n_jobs == 0:
            raise ValueError("--n-jobs cannot be 0: give 1 or more, or -1 for every core.")
        return self


class SearchSettings(ModelSettings, ScoringSettings):
    classifiers: Names = _about("Classifier names, with commas between, or all.", [])
    n_trials: int | None = _about("Stop after this many trials in all.", ge=1)
    time_budget: float | None = _about(
        "Seconds for the whole command. Default: 110, or no limit with n_trials.", gt=0
    )
    score_candidates: Literal["quick", "best", "all", "none"] = _about(
        "Score every trial's candidate subsets with a quick classifier; or those of the best "
        "trials, or of all, with their own.",
        "quick",
    )
    by: Text | None = _about(_BY)
    blend: bool = _about(
        "Make an average of the best policies the champion, unless one alone is as good.", True
    )
    model_name: ModelName | None = _about("The registered model. Default: rarelab-TABLE.")
    study_name: Text | None = _about("Names the study. The same name again resumes it.")
    storage: str | None = _about(
        "Optuna's storage URL. Default: $RARELAB_STORAGE, or sqlite:///optuna.db."
    )


class CompareSettings(ScoringSettings):
    classifier: str = _about("The classifier that every sampler gets.", "lightgbm")
    time_budget: float = _about(
        "Seconds for a table, after which its unfinished samplers are given up.", 900, gt=0
    )
    tables: Annotated[list[dict[str, Any]], BeforeValidator(_tables)] = _about(
        "Several tables, as --data a.csv,b.csv gives them. In a config, each may have its own "
        "target and other settings of a table.",
        [],
    )

    @model_validator(mode="before")
    @classmethod
    def _several_tables(cls, values: dict[str, Any]) -> dict[str, Any]:
        if not (data := values.get("data")):
            return values
        if isinstance(data, list) or len(_tables(data)) > 1:
            return {name: v for name, v in values.items() if name != "data"} | {"tables": data}
        return {name: value for name, value in values.items() if name != "tables"}

    @model_validator(mode="after")
    def _no_shared_files(self) -> Self:
        for name in ("test_data", "history"):
            if self.tables and getattr(self, name):
                raise ValueError(
                    f"{flag(name)} belongs to one table. Give it in a config, in that table's "
                    "entry under `tables`."
                )
        return self

    def of_table(self, table: dict[str, Any]) -> "CompareSettings":
        """Return the settings of one of the `tables`, whose own come before the shared ones."""
        shared = self.given("tables", "summary")
        if is_database(table["data"]):
            return CompareSettings.resolve(**shared | table)
        own = CompareSettings.resolve(**shared | table | {"data": None})
        return own.model_copy(update={"data": str(table["data"])})  # its name may hold a comma


class ResampleSettings(OutputSettings, RunSettings, SpaceSettings, TableSettings):
    sampler: str = _about("The sampler's name.", "cssmc")
    weight_column: Text | None = _about("Write each row's training weight under this name.")


class RegisterSettings(
    HeldOutInDatabase, HistoryInDatabase, DataInDatabase, ModelSettings, RunSettings
):
    run_id: Text = _about("A trial's run, or a search's run for its winner.", ...)
    data: Text | None = _about("Where the search's table is now, if it has moved.")
    test_data: Text | None = _about("Where its test table is now, if it has moved.")
    history: Text | None = _about("Where its history is now, if it has moved.")
    trust: ColumnNames = _about(_TRUST, [])
    model_name: ModelName | None = _about("The registered model. Default: that of the search.")
    samplers: Names = _about(_OWN_SAMPLERS, [])


class ScoreSettings(HistoryInDatabase, SourceSettings):
    """The settings of `predict` that do not say where the scores go."""

    model: str = _about("The model's URI, such as models:/NAME@champion.", ...)
    data: Text = _about("The table to score.", ...)
    history: Text | None = _about(_HISTORY)
    cold_start: bool = _about(_COLD_START, False)
    keep: ColumnNames = _about(
        "Columns to copy to the output, such as ids, or all. Default: a table's primary key.", []
    )
    threshold: float | None = _about("Overrides the model's threshold.", ge=0, le=1)
    top_k: int | None = _about(
        "Flag each day's so many highest scores, or entities if the model has those.", ge=1
    )
    alert_rate: float | None = _about("Flag this share of the file's rows.", gt=0, lt=1)
    reasons: int = _about("How many reasons to give for each row's score.", 0, ge=0, le=50)
    date_format: str | None = _about("How this file's dates are written, if not as in training.")

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        _require_one(self, ("threshold", "top_k", "alert_rate"), "each decide what is flagged")
        return self


class PredictSettings(OutputSettings, ScoreSettings):
    pass


class NewRowsSettings(HistoryInDatabase, RunSettings, SourceSettings):
    """Whatever is not given is as the model's own search had it."""

    data: Text = _about("The new table.", ...)
    history: Text | None = _about(_HISTORY)
    cold_start: bool = _about(_COLD_START, False)
    target: Text | None = _about("The label's column. Default: that of the model.")
    date_format: str | None = _about("How this file's dates are written, if not as in training.")
    sample_weight: Text | None = _about("The column that holds each row's weight.")
    negative_rate: float | None = _about(
        "The share of the real negatives that this table holds.", gt=0, le=1
    )


class RetrainSettings(HeldOutInDatabase, ModelSettings, NewRowsSettings):
    model: str = _about("The model's URI, such as models:/NAME@champion.", ...)
    threshold_only: bool = _about(
        "Keep the fitted model, and only set its threshold again on these rows.", False
    )
    test_data: Text | None = _about(_TEST_DATA)
    trust: ColumnNames = _about(_TRUST, [])
    split: Literal["auto", "random"] | None = _about("Default: that of the model.")
    model_name: ModelName | None = _about("The registered model. Default: that of --model.")
    samplers: Names = _about(_OWN_SAMPLERS, [])
    n_jobs: int | None = _about("The cores to use. Default: all.", ge=1)

    @model_validator(mode="after")
    def _nothing_to_train(self) -> Self:
        for name in ("test_data", "trust", "split", "refit"):
            if self.threshold_only and name in self.model_fields_set:
                raise ValueError(f"--threshold-only trains no model, so leave out {flag(name)}.")
        return self


class EvaluateSettings(NewRowsSettings):
    model: Names = _about("A model's URI. For several, repeat the flag or put commas between.", ...)
    by: Text | None = _about(_BY)
    top_k: int | None = _about(_TOP_K, ge=1)
    fail_on: Annotated[Names, AfterValidator(_alarms)] = _about(
        f"Exit with status 3 on these warnings: some of {','.join(ALARMS)}, or any.", []
    )
    promote: bool = _about("Move the alias champion to a model that is detectably better.", False)
    metric: MetricName | None = _about(
        "The score by which models are judged. Default: that of the first model."
    )


class BacktestSettings(NewRowsSettings):
    model: str = _about("The model's URI, such as models:/NAME@champion.", ...)
    data: Text = _about("The log to replay.", ...)
    every: Text = _about("The length of a period: 30d, or a number for numeric times.", ...)
    top_k: int | None = _about(_TOP_K, ge=1)
    samplers: Names = _about(_OWN_SAMPLERS, [])
    scheduler: str | None = _about("The address of a Dask scheduler, to run the periods there.")
    n_jobs: int | None = _about("The cores to use. Default: all.", ge=1)


class ReproduceSettings(RunSettings):
    study: Literal["all", "cssmc", "entropy"] = _about("Which published study to rerun.", "all")
    data: Text | None = _about("The ULB card data, for cssmc. Default: openml:1597.")
    hacide: Path | None = _about("A folder with hacide_train.csv and hacide_test.csv.")
    repeats: int | None = _about("Splits (cssmc: 5) or seeds (entropy: 100).", ge=1)


# What `retrain` and `evaluate` take from a model. It names no file and no store.
STORED_SETTINGS = {
    *FileSettings.model_fields,
    *SplitSettings.model_fields,
    *ThresholdSettings.model_fields,
    "metric",
} - {*LOCATION_SETTINGS, "cold_start", "drop", "categorical"}


def input_locations(values: dict[str, Any]) -> list[Location]:
    """List each table, model and config that these settings may read."""
    tables = [values]
    with suppress(ValueError):  # the settings will refuse it
        listed = _tables(values.get("tables") or values.get("data") or [])
        # A single --data is there already, and has its table or query only there.
        tables += [table for table in listed if table != {"data": values.get("data")}]
    roles = ("data", "test_data", "history")
    locations = [Location.of(table, role) for table in tables for role in roles]
    others = {name: [str(values[name])] for name in ("hacide", "config") if values.get(name)}
    others["model"] = _names(values.get("model") or "")
    locations += [Location(path, role=name) for name, paths in others.items() for path in paths]
    return [location for location in locations if location]


def overridden(earlier: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Put the `new` settings over the `earlier` ones.

    A threshold rule or a chosen split is replaced whole, and trusted columns are added. A table
    that has moved to another database keeps its name, and a URL gets its password back.
    """
    earlier = without_replaced_tables(earlier, new)
    for role in TABLE_SETTINGS:
        if "data" in new and earlier.get(role) == without_password(new["data"]):
            earlier = earlier | {role: new["data"]}
    if new.keys() & ThresholdSettings.model_fields:
        earlier = earlier | dict.fromkeys(ThresholdSettings.model_fields)
    if "split" in new and earlier.get("split") in ("group", "time"):
        earlier = earlier | {f"{earlier['split']}_column": None}
    return earlier | new | {"trust": [*earlier.get("trust", []), *new.get("trust", [])]}
