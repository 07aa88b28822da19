import math

import numpy as np
import pandas as pd
from support import fitted, mixed_table

from rarelab.evaluation.dependence import partial_dependence
from rarelab.evaluation.diagnostics import rows_for_importance

FRAME = mixed_table(3_000, 0.05)


def test_it_is_the_calibrated_models_mean_probability_over_the_table():
    frame = FRAME.assign(a=FRAME["a"] + 1e9)  # which the model stores less an offset
    frame["day"] = pd.Timestamp("2024") + pd.to_timedelta((100 * frame.pop("b")).round(), "D")
    result = fitted(frame, "random_under", "logistic")
    predictor, found = result.models["winner"].predictor, result.diagnostics.dependence
    assert [each.column["name"] for each in found[:3]] == ["a", "day", "colour"]
    for each in found[:3]:
        name = each.column["name"]
        values = pd.to_datetime(each.values, unit="D") if name == "day" else each.values
        expected = [
            predictor.predict(frame.assign(**{name: v}))["probability"].mean() for v in values
        ]
        curve = each.mean_probability(predictor.model.members)
        np.testing.assert_allclose(curve, expected, rtol=0.25, atol=0.002)


def test_after_its_deadline_it_traces_only_the_most_important_columns():
    model = fitted(FRAME).models["winner"]
    sample = rows_for_importance(model.held_out)
    sample = type(sample)(model.predictor.encode(FRAME[: len(sample)]), sample.y, sample.weights)
    importance = {"count": 0.4, "b": 0.3, "a": 0.2, "colour": 0.1}
    names = [
        [
            each.column["name"]
            for each in partial_dependence(model.predictor, sample, importance, end)
        ]
        for end in (0, math.inf)
    ]
    assert names == [["count", "b", "a"], list(importance)]
