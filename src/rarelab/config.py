"""Settings as plain values, before any is checked: from a YAML file, and without passwords."""

from pathlib import Path
from typing import Any

import yaml

from rarelab.errors import InputError
from rarelab.locations import without_replaced_tables
from rarelab.urls import redact_sql, without_password

FORMAT_VERSION = 14  # of all that is stored: models, studies, runs, summaries and configs


def merged(config: str | Path | None, given: dict[str, Any]) -> dict[str, Any]:
    """Return the values of a YAML config with those given directly, before any is checked."""
    stored, given = (
        _without_empty(_read_config(Path(config)) if config else {}),
        _without_empty(given),
    )
    return without_replaced_tables(stored, given) | given


def refuse_logged_passwords(given: dict[str, Any], run_id: str) -> None:
    """Refuse a password among the parameters of `mlflow run`, which has logged them already."""
    for name, value in given.items():
        if without_passwords({name: value}) != {name: value}:
            fix = "the environment variable RARELAB_STORAGE"
            fix = fix if name == "storage" else "a file for --config"
            raise InputError(
                f"-P {name} holds a password, and `mlflow run` has already printed it and logged "
                f"it as a parameter of the run {run_id}. Change that password. Then give the URL "
                f"in {fix} instead."
            )


def without_passwords(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(without_passwords, value)]
    if isinstance(value, dict):
        return {
            name: redact_sql(str(own)) if name.endswith("query") else without_passwords(own)
            for name, own in value.items()
        }
    return without_password(value) if isinstance(value, str) else value


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in values.items() if not (isinstance(v, str | None) and not v)}


def _read_config(path: Path) -> dict[str, Any]:
    try:
        # Every scalar stays text. YAML's own typing reads 5:40 as 340, and the label no as False.
        values = yaml.load(path.read_bytes(), Loader=yaml.BaseLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read the config {path}: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"The config {path} must hold lines of the form 'name: value'.")
    version = values.pop("format_version", "1")
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InputError(f"The config {path} has format {version}. Upgrade RareLab to read it.")
    return {name.replace("-", "_"): value for name, value in values.items() if value != "null"}
