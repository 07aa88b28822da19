"""Finding the columns that a user names, and what a column's name says of it."""

import re
from collections.abc import Sequence

from rarelab.errors import InputError, listing, suggestion
from rarelab.runtime.cells import canonical

ID_NAME = re.compile(r"(?i:(^|[\W_])(u?u?id|key|index)$|^unnamed: 0$)|[a-z]I[Dd]$")
_PERSON = (
    "customer|cust|client|user|account|patient|subject|member|person|employee|student|driver|card"
    "|email|e mail|phone|iban|ssn"
)
_THING = "device|machine|terminal|vehicle|serial|household|policy|loan|session|visit|order|case"
_NAMED_AFTER = r"\b({}) ?(id|no|nr|num|number|key|name|address)?$"
_BIRTH = re.compile(
    r"birth(?!s| ?(weight|rate|order))|\b(dob|born|bday)\b|geburt|geboorte|naissance|nacimiento"
    r"|nascimento|nascita|생년|出生|生年"
)
_DATE = re.compile(
    r"\b(date|datetime|timestamp)\b|ed (at|on)$|^(first |last )?(day|opened|closed|created|updated"
    r"|modified|joined|hired|issued|started|ended|seen|expires|expiry)$"
)
_AMOUNT = re.compile(
    r"\b(amount|amt|price|cost|balance|salary|wage|income|revenue|sale|value|total|sum|fee|charge"
    r"|premium|spend|spent|limit|cent|usd|eur|gbp|count|quantity|qty|units|steps|weight|distance"
    r"|mileage|duration|size|volume|mass|score|per|mean|avg|since)s?\b|\bto date$"
)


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
    names = []
    for item in items:
        parts = item.split(",")
        while parts:
            length = next(
                (n for n in range(len(parts), 1, -1) if _matches(",".join(parts[:n]), columns)), 1
            )
            name, parts = ",".join(parts[:length]), parts[length:]
            if name.strip():
                names.append(find_column(name, columns, option))
    return list(dict.fromkeys(names))


def words_in(name: str) -> str:
    """Write a name such as CustomerID or customer_id as its words: "customer id"."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def names_a_person(name: str) -> bool:
    """Tell whether a column's name says that each value stands for one person."""
    words = words_in(name)
    is_name = re.fullmatch(r"((first|last|full|family|sur) ?)?name", words)
    return bool(is_name or re.search(_NAMED_AFTER.format(_PERSON), words))


def names_an_entity(name: str) -> bool:
    return names_a_person(name) or bool(re.search(_NAMED_AFTER.format(_THING), words_in(name)))


def names_a_birth(name: str) -> bool:
    return bool(_BIRTH.search(words_in(name)))


def names_an_amount(name: str) -> bool:
    """Tell whether a column's name says that it counts or measures something."""
    words = words_in(name)
    is_an_id = names_an_entity(name) or re.search(r"\b(u?u?id|key|no|nr|num|number|code)$", words)
    return bool(_AMOUNT.search(words)) and (" per " in words or not is_an_id)


def names_a_date(name: str) -> bool:
    return bool(_DATE.search(words_in(name)) or names_a_birth(name)) and not names_an_amount(name)


def is_named_like_an_id(name: str) -> bool:
    return bool(ID_NAME.search(name) or names_an_entity(name)) and not names_an_amount(name)


def _matches(name: str, columns: Sequence[str]) -> list[str]:
    name, key = name.strip(), canonical(name.strip()).casefold()
    return [name] if name in columns else [c for c in columns if canonical(c).casefold() == key]
