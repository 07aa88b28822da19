"""Checking, before any work, that a command's outputs replace none of its inputs or stores."""

from pathlib import Path

from rarelab.errors import InputError
from rarelab.files import check_writable
from rarelab.settings import Settings, flag
from rarelab.tracking.store import database_file, tracking_uri


def check_outputs(settings: Settings) -> None:
    """No output may replace an input, a store or another output, by whatever path or link."""
    values = settings.model_dump()
    taken = [
        (f"the input file ({flag(name)})", Path(path))
        for name in ("data", "test_data", "model", "hacide")
        for path in (values[name] if isinstance(values.get(name), list) else [values.get(name)])
        if path
    ]
    stores = [database_file(uri) for uri in (tracking_uri(), values.get("storage") or "")]
    taken += [("a store's database", path) for path in stores if path]
    taken += [("the input file (--config)", settings.config_file)] if settings.config_file else []
    for name in ("output", "summary"):
        if not (output := values.get(name)):
            continue
        for what, path in taken:
            if _overlaps(output, path.expanduser()):
                raise InputError(f"{flag(name)} {output} is {what}, or in it. Choose another name.")
        check_writable(output)
        taken.append((f"also the {flag(name)}", output))


def _overlaps(output: Path, other: Path) -> bool:
    is_link = output.exists() and other.exists() and output.samefile(other)
    is_inside = other.is_dir() and output.resolve().is_relative_to(other.resolve())
    return is_link or is_inside or output.resolve() == other.resolve()
