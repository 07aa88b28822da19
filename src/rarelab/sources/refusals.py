"""Wording the refusals of a stored model, which knows nothing of files and flags."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from rarelab.errors import InputError, listing
from rarelab.runtime.cells import AmbiguousCellsError, CellError
from rarelab.runtime.columns import ColumnError
from rarelab.runtime.events import HistoryError
from rarelab.runtime.input_check import EmptyColumnError

DATE_FORMAT_ADVICE = (
    "Give their pattern to --date-format, such as '%d/%m/%Y' if the day comes first, '%m/%d/%Y' if "
    "the month does, or 'epoch' for numbers since 1970."
)


@contextmanager
def explained_ambiguity() -> Iterator[None]:
    try:
        yield
    except AmbiguousCellsError as error:
        raise InputError(str(error)) from None


@contextmanager
def explained_refusals(source: str, frame: pd.DataFrame) -> Iterator[None]:
    try:
        yield
    except ColumnError as error:
        raise InputError(f"In {source}: {error} It has {listing(frame.columns)}.") from None
    except (EmptyColumnError, AmbiguousCellsError) as error:
        raise InputError(f"In {source}: {error}") from None
    except HistoryError as error:
        raise InputError(str(error)) from None
    except CellError as error:
        if error.is_other_spelling:
            raise InputError(f"{error} {DATE_FORMAT_ADVICE}") from None
        advice = {
            "numbers": " For other marks in numbers, pass --decimal or --thousands.",
            "dates": " For dates written in another way, pass --date-format.",
        }.get(error.expected.split()[0], "")
        raise InputError(f"{error} Fix those cells, or leave them empty.{advice}") from None
