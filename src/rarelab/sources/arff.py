"""Weka's ARFF files."""

import re
from pathlib import Path

import pandas as pd

from rarelab.errors import InputError, first_line
from rarelab.settings import FileSettings

_INTEGER_ATTRIBUTE = re.compile(r"(?im)^([ \t]*@attribute\s.*[ \t])integer[ \t]*$")


def arff_rows(path: Path, options: FileSettings) -> pd.DataFrame:
    import arff

    text = path.read_text("utf-8-sig" if options.encoding == "utf-8" else options.encoding)
    try:
        # For Weka, `integer` means `numeric`, but the library would cut off fractions and round
        # long ids. As text, those cells are read like the cells of a CSV.
        content = arff.loads(_INTEGER_ATTRIBUTE.sub(r"\1STRING", text))
    except arff.BadAttributeType as error:
        raise InputError(
            f"Cannot read {path}: {error} Declare a date or relational attribute as STRING."
        ) from None
    except arff.ArffException as error:
        raise InputError(f"Cannot read {path}: {first_line(error)} Fix that line.") from None
    return pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
