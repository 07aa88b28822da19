import pandas as pd
from matplotlib.figure import Figure

from rarelab.report.drawing import score_axis, spread_out, wrapped


def test_an_outlier_goes_into_a_strip_and_leaves_the_axis_to_the_rest():
    axes = Figure().subplots()
    heights = score_axis(axes, pd.Series([0.05, 0.80, 0.81, 0.82, 0.83, 0.85]))
    low, high = axes.get_ylim()
    assert 0.75 < low < heights[0] < 0.8 and list(heights[1:]) == [0.80, 0.81, 0.82, 0.83, 0.85]
    assert high > 0.85 and "lower" in [label.get_text() for label in axes.get_yticklabels()]


def test_scores_that_are_spread_evenly_are_all_drawn_where_they_are():
    scores = pd.Series([0.1, 0.3, 0.5, 0.7, 0.9])
    assert score_axis(Figure().subplots(), scores).equals(scores)


def test_the_x_axis_is_logarithmic_only_where_that_spreads_the_points():
    for values, scale in (
        ([0.5, 0.6, 0.7, 0.9, 23], "log"),
        ([0.03, 0.5, 0.6, 0.7, 0.9], "linear"),
    ):
        spread_out(axes := Figure().subplots(), values)
        assert axes.get_xscale() == scale


def test_a_long_name_is_wrapped_and_only_a_very_long_one_loses_its_middle():
    name = "TX_AMOUNT / CUSTOMER_ID's mean, 30 days"
    assert wrapped(name).split("\n") == ["TX_AMOUNT /", "CUSTOMER_ID's mean, 30", "days"]
    assert wrapped("a" * 200 + "z").replace("\n", "") == "a" * 48 + "…" + "a" * 22 + "z"
