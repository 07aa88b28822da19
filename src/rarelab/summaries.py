"""The file that `--summary` names."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from rarelab.config import merged
from rarelab.errors import InputError
from rarelab.files import overlaps, written_whole
from rarelab.settings import input_locations

_LARGEST_BYTES = 50_000_000


def write_summary(path: Path, summary: dict[str, Any]) -> None:
    with written_whole(path) as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n")


def check_replaceable(path: Path) -> None:
    """Refuse to replace a file that holds anything but an earlier summary."""
    if path.is_file() and path.stat().st_size and not _is_summary(path):
        raise InputError(
            f"--summary {path} exists and is not a summary of RareLab's, so it is left as it is. "
            "Choose another name, or delete that file."
        )


def remove_earlier_summary(given: dict[str, Any]) -> None:
    """Delete the summary of an earlier command, so that a failed one does not pass it off as new.

    This comes before any setting is checked. Any other file is left alone, and so is a path that
    cannot be used: the command refuses both later.
    """
    with suppress(InputError):
        given = given | merged(given.get("config"), given)
    if not given.get("summary"):
        return
    path = Path(str(given["summary"]))
    with suppress(OSError):
        inputs = [source.path for source in input_locations(given) if not source.scheme]
        if _is_summary(path) and not any(overlaps(path, other) for other in inputs if other):
            path.unlink()


def _is_summary(path: Path) -> bool:
    """Go by the two keys with which every summary begins."""
    if not path.is_file() or path.stat().st_size > _LARGEST_BYTES:
        return False
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return False
    return isinstance(content, dict) and list(content)[:2] == ["format_version", "run_id"]
