"""A log's report shows each column together with the history features that are made of it."""

import base64
import re
from xml.etree import ElementTree

import mlflow
import numpy as np
import pandas as pd
import pytest
from support import TABLE, fitted, save_table, summary_of

from rarelab.runtime.clock import DAY, HOUR, Clock

LOG = {"time_column": "time", "entities": "card", "windows": "10d"}


def payments(rows=2_400):
    """A payment is a fraud if it is far above its card's usual amount."""
    rng = np.random.default_rng(0)
    card, excess = rng.integers(30, size=rows), rng.lognormal(0, 0.5, rows)
    return pd.DataFrame(
        {
            "time": pd.date_range("2025-01-01", periods=rows, freq="30min"),
            "card": [f"c{n}" for n in card],
            "amount": (rng.lognormal(4, 1, 30)[card] * excess).round(2),
            "label": (excess > 2.2).astype(int),
        }
    )


def test_the_curve_of_a_column_moves_its_ratios_too():
    result = fitted(payments(), "none", "lightgbm", {"learning_rate": 0.2}, **LOG)
    importance, (first, *others) = (
        result.diagnostics.importance["winner"],
        result.diagnostics.dependence,
    )
    assert max(importance, key=importance.get) == "amount / card's mean, 10 days"
    curve = first.mean_probability(result.models["winner"].predictor.model.members)
    assert first.column["name"] == "amount" and curve[0] < 0.02 and curve[-1] > 0.7
    assert not any("amount" in other.column["name"] for other in others)


def test_the_report_has_the_amount_the_period_of_the_savings_and_the_cost_curve(store):
    save_table(payments())
    given = ["--time-column", "time", "--entities", "card", "--windows", "10d", "--n-trials", 1]
    given += ["--samplers", "none", "--cost-miss", "amount", "--cost-false-alarm", 5]
    found = summary_of("search", *TABLE, *given, "--model-name", "m")
    page = mlflow.artifacts.load_text(f"runs:/{found['run_id']}/report.html")

    def words_of(figure):
        pictures = re.findall(r'base64,([^"]+)"', re.search(f'<figure id="{figure}">.*', page)[0])
        svgs = [ElementTree.fromstring(base64.b64decode(picture)) for picture in pictures]
        return [text.strip() for svg in svgs for text in svg.itertext()]

    assert "amount" in words_of("importance") and "amount" in words_of("dependence")
    assert {"threshold", "cost per 1,000 rows"} <= set(words_of("threshold"))
    assert (
        "600 test rows, which cover the 13 days from 2025-02-07 to 2025-02-19," in found["output"]
    )
    card = store.get_model_version("m", 1).description
    assert "It needs a history." in card.splitlines()[0]
    assert "'amount' (number); 'card' (id); 'time' (date). It also needs the rows of the 10" in card


@pytest.mark.parametrize(
    ("kind", "first", "last", "said"),
    [
        ("date", 0, 0, "the day 1970-01-01"),
        ("date", 0, DAY, "the 2 days from 1970-01-01 to 1970-01-02"),
        ("date", HOUR, 5 * HOUR, "the time from 1970-01-01 01:00 to 1970-01-01 05:00"),
        ("number", 500, 743, "'step' 500 to 743"),
    ],
)
def test_a_period_is_named_in_its_own_unit(kind, first, last, said):
    clock = Clock({"name": "step", "kind": kind}, DAY if kind == "date" else 1)
    assert clock.range_in_words(first, last) == said
