import pandas as pd
import pytest

from rarelab.columns.segments import Segments


@pytest.mark.parametrize(
    ("days", "count", "first"),
    [
        (1, 1, "2024-01-03"),
        (31, 31, "2024-01-03"),
        (90, 14, "week of 2024-01-01"),
        (400, 14, "2024-01"),
    ],
)
def test_the_span_of_a_date_chooses_days_weeks_or_months(days, count, first):
    written = pd.date_range("2024-01-03", periods=4 * days, freq="6h").astype("str")
    frame = pd.DataFrame({"when": [*written, None]})
    names = Segments.of(frame, "when", [], None)(frame)
    assert (names[:-1].nunique(), names.iloc[0], names.iloc[-1]) == (count, first, "(missing)")
