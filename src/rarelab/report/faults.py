"""A fault in a picture or a page costs only that picture or page, and a warning names it."""

from collections.abc import Callable
from typing import TypeVar

from rarelab.errors import Notice, described

Made = TypeVar("Made")


def unless_it_fails(what: str, make: Callable[[], Made], notices: list[Notice]) -> Made | None:
    """Make a part of a report, or else add a warning to the `notices`."""
    try:
        return make()
    except Exception as error:
        message = (
            f"{what} is missing, because it could not be made ({described(error)}). "
            "Models and scores are not affected."
        )
        notices.append(Notice("report_incomplete", message))
        return None
