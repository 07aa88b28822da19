"""Checking, before any work, that a command's outputs replace none of its inputs or stores."""

from typing import Any

from rarelab.errors import InputError
from rarelab.files import check_writable, overlaps
from rarelab.locations import Location, flag
from rarelab.settings import OutputSettings, Settings, input_locations
from rarelab.sources.write import Output
from rarelab.summaries import check_replaceable
from rarelab.tracking.store import database_file, tracking_uri


def check_outputs(settings: Settings) -> None:
    """No output may replace an input, a store or another output, by whatever path or link."""
    values: dict[str, Any] = settings.model_dump() | {"config": settings.config_file}
    output, summary = settings.location("output"), values.get("summary")
    if summary and ":/" in summary.as_posix()[2:]:
        raise InputError("--summary cannot be a URL. Give the path of a file on this machine.")
    # A database's file may hold both the input's table and the output's.
    taken = [
        (f"the input file ({flag(source.role)})", source.path, source.is_database)
        for source in input_locations(values)
        if source.path
    ]
    stores = [database_file(uri) for uri in (tracking_uri(), values.get("storage") or "")]
    taken += [("a store's database", path, False) for path in stores if path]
    for written in filter(None, [output, summary and Location(str(summary), role="summary")]):
        if not (path := written.path):
            continue
        for what, other, takes_tables in taken:
            if overlaps(path, other) and not (takes_tables and written.is_database):
                raise InputError(
                    f"{flag(written.role)} {written.address} is {what}, or in it. Choose "
                    "another name."
                )
        check_writable(path)
        taken.append((f"also the {flag(written.role)}", path, False))
    if summary:
        check_replaceable(summary)


def open_output(settings: OutputSettings) -> Output:
    """Check a command's outputs, and return that for its rows."""
    check_outputs(settings)
    inputs, output = input_locations(settings.model_dump()), Location(settings.output)
    for source in inputs:
        if source.is_remote_file and f"{output.key}/".startswith(f"{source.key}/"):
            raise InputError(
                f"--output {output} is the input file ({flag(source.role)}), or in it. Choose "
                "another name."
            )
    return Output(settings, inputs)
