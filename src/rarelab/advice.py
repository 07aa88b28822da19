"""Keeping a message's advice to what the running command can do.

Much code is shared between commands, and does not know which one called it. Its messages therefore
name the cause first, and then give each fix a sentence of its own.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rarelab.errors import InputError

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_FLAG = re.compile(r"(?<![\w'-])--[a-z]+(?:-[a-z]+)*")
_OTHER_COMMAND = re.compile(r"\brarelab [a-z]+")


def without_flags(message: str, lacking: Collection[str]) -> str:
    """Leave out each fix that needs one of the `lacking` flags."""
    cause, *fixes = _SENTENCE_END.split(message)
    return " ".join([cause, *(fix for fix in fixes if not set(flags_in(fix)) & set(lacking))])


def flags_in(text: str) -> list[str]:
    """List the flags that a text names, except those that it gives to a command by name."""
    return _FLAG.findall(_OTHER_COMMAND.split(text)[0])


def as_parameters(message: str) -> str:
    """Write a message's flags as the Python parameters that they stand for."""
    return _FLAG.sub(lambda flag: f"`{flag[0][2:].replace('-', '_')}`", message)


@contextmanager
def refusals_in_python(lacking: Collection[str] = ()) -> Iterator[None]:
    """Let a refusal name parameters, and not flags. Fixes that need `lacking` flags go."""
    try:
        yield
    except InputError as error:
        message = as_parameters(without_flags(str(error), lacking))
        raise InputError(message.replace("` true", "=True`")) from None
