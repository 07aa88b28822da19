"""Checking, before any work, that a command's outputs replace none of its inputs or stores."""

from typing import Any

from rarelab.errors import InputError
from rarelab.files import check_writable, overlaps
from rarelab.settings import Settings, flag, input_paths
from rarelab.summaries import check_replaceable
from rarelab.tracking.store import database_file, tracking_uri


def check_outputs(settings: Settings) -> None:
    """No output may replace an input, a store or another output, by whatever path or link."""
    values: dict[str, Any] = settings.model_dump() | {"config": settings.config_file}
    taken = [(f"the input file ({name})", path) for path, name in input_paths(values).items()]
    stores = [database_file(uri) for uri in (tracking_uri(), values.get("storage") or "")]
    taken += [("a store's database", path) for path in stores if path]
    for name in ("output", "summary"):
        if not (output := values.get(name)):
            continue
        for what, path in taken:
            if overlaps(output, path):
                raise InputError(f"{flag(name)} {output} is {what}, or in it. Choose another name.")
        check_writable(output)
        taken.append((f"also the {flag(name)}", output))
    if summary := values.get("summary"):
        check_replaceable(summary)
