"""A registered model holds no training row and no personal value."""

import json
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from support import QUICK, fitted, long_table, mixed_table, prepared, save_table, summary_of

from rarelab.errors import UNSHARED_ROLE
from rarelab.runtime.features import classifier_input, with_encodings

PEOPLE = mixed_table(1_200).drop(columns="id")
PERSON = PEOPLE.index % 60


def test_no_file_of_a_model_holds_a_persons_cells(module_store):
    frame = PEOPLE.assign(
        contact=[f"someone{n}@example.invalid" for n in PERSON],
        customer=[f"Someone{n}" for n in PERSON],
        note=[f"called someone{n} about order {7_000_000 + row}" for row, n in enumerate(PERSON)],
        born="1961-07-23",
    )
    frame["born"] = frame["born"].mask(PERSON > 0, "1958-03-02")
    save_table(frame)
    found = summary_of("search", *QUICK, "--samplers", "none", "--n-trials", 1)
    folder = Path(mlflow.artifacts.download_artifacts(found["model_uri"]))
    stored = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()
    assert not any(text in stored for text in (b"someone", b"7000001", b"1961-07", b"1958-03"))
    assert b"called" in stored and found["data"]["roles"]["contact"] == UNSHARED_ROLE
    example = json.loads((folder / "input_example.json").read_text())
    rows = pd.DataFrame(example["data"], columns=example["columns"])
    assert rows.merge(frame, on=["a", "b"]).empty
    assert len(mlflow.pyfunc.load_model(found["model_uri"]).predict(rows)) == 5


def stored_column(frame, name, **given):
    columns = prepared(frame, **given).data.schema.columns
    return next((column for column in columns if column["name"] == name), None)


def test_a_level_needs_many_rows_and_many_owners():
    towns = np.where(PERSON == 0, "hamlet", np.where(PEOPLE.index < 4, "farm", "city"))
    frame = PEOPLE.assign(town=towns, who=PERSON)
    assert stored_column(frame, "town")["levels"] == ["city", "hamlet"]
    assert stored_column(frame, "town", group_column="who")["levels"] == ["city"]


def test_a_machine_or_a_column_that_the_user_vouches_for_keeps_its_levels():
    frame = PEOPLE.assign(machine=[f"M{n}" for n in PERSON], name=[f"N{n}" for n in PERSON])
    assert stored_column(frame, "name") is None
    assert len(stored_column(frame, "name", categorical="name")["levels"]) == 60
    assert len(stored_column(frame.drop(columns="name"), "machine")["levels"]) == 60


@pytest.mark.slow
@pytest.mark.parametrize("sampler", ["none", "random_over"])
@pytest.mark.parametrize(("classifier", "own"), [("logistic", {"kernel": "rbf"}), ("knn", None)])
def test_no_stored_point_is_a_training_row(sampler, classifier, own):
    frame = long_table(1_000, 0.05)
    model = fitted(frame, sampler, classifier, own).models["winner"]
    stored = model.predictor.model.fits[0]
    rows = classifier_input(with_encodings(model.predictor.encode(frame), stored), stored)
    state = stored["classifier"]
    points = state["centres"] if classifier == "logistic" else state["points"] / state["relevance"]
    assert cdist(points, rows).min() > 0.01 and model.test.scores["roc_auc"] > 0.85
