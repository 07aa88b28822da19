"""The file that `--summary` names."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from rarelab.errors import InputError
from rarelab.files import overlaps, written_whole
from rarelab.settings import input_paths, merged

_FIRST_BYTES = b'{\n  "format_version"'


def write_summary(path: Path, summary: dict[str, Any]) -> None:
    with written_whole(path) as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n")


def remove_earlier_summary(given: dict[str, Any]) -> None:
    """Delete the summary of an earlier command, so that a failed one does not pass it off as new.

    This comes before any setting is checked. A file that may be an input is therefore left alone,
    and so is a path that cannot be used: the command refuses both later.
    """
    with suppress(InputError):
        given = given | merged(given.get("config"), given)
    if not given.get("summary"):
        return
    path = Path(str(given["summary"]))
    with suppress(OSError):
        if _may_be_a_summary(path) and not any(overlaps(path, each) for each in input_paths(given)):
            path.unlink()


def _may_be_a_summary(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == ".json" or file.read(len(_FIRST_BYTES)) == _FIRST_BYTES
