"""Wording the refusals of a stored model, which knows nothing of files and flags."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from rarelab.errors import InputError, listing
from rarelab.runtime.cells import CellError, RoundedIdError
from rarelab.runtime.columns import ColumnError
from rarelab.runtime.input_check import EmptyColumnError


@contextmanager
def explained_refusals(source: str, frame: pd.DataFrame) -> Iterator[None]:
    try:
        yield
    except ColumnError as error:
        raise InputError(f"In {source}: {error} It has {listing(frame.columns)}.") from None
    except (EmptyColumnError, RoundedIdError) as error:
        raise InputError(f"In {source}: {error}") from None
    except CellError as error:
        advice = {
            "numbers": " For other marks in numbers, pass --decimal or --thousands.",
            "dates": " For dates written in another way, pass --date-format.",
        }.get(error.expected.split()[0], "")
        raise InputError(f"{error} Fix those cells, or leave them empty.{advice}") from None
