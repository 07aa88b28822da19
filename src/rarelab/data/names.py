"""Finding the columns that a user names."""

from collections.abc import Sequence

from rarelab.errors import InputError, listing, suggestion
from rarelab.runtime.cells import canonical


def find_column(name: str, columns: Sequence[str], option: str) -> str:
    """The column of that name or, failing that, the only one that differs in letter case."""
    matches = _matches(name, columns)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{option} {name!r} could mean {listing(matches)}. Match its letter case.")
    raise InputError(
        f"{option}: there is no column {name!r}.{suggestion(name, columns)} "
        f"The columns are {listing(columns)}."
    )


def has_column(name: str | None, columns: Sequence[str]) -> bool:
    return bool(name and _matches(name, columns))


def find_columns(items: list[str], columns: Sequence[str], option: str) -> list[str]:
    """Split at commas, except where the comma belongs to a name such as 'distance, km'."""
    found = []
    for item in items:
        parts = item.split(",")
        while parts:
            length = next(
                (n for n in range(len(parts), 1, -1) if _matches(",".join(parts[:n]), columns)), 1
            )
            name, parts = ",".join(parts[:length]), parts[length:]
            if name.strip():
                found.append(find_column(name, columns, option))
    return list(dict.fromkeys(found))


def _matches(name: str, columns: Sequence[str]) -> list[str]:
    name, key = name.strip(), canonical(name.strip()).casefold()
    return [name] if name in columns else [c for c in columns if canonical(c).casefold() == key]
