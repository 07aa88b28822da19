"""Odd values in a picture, and faults in the report, do not cost the model."""

import mlflow
import numpy as np
import pytest
from support import QUICK, codes, command, mixed_table, save_table, summary_of

from rarelab.report import findings, model_plots, page

SEARCH = ["search", *QUICK, "--n-trials", 1, "--n-jobs", 1, "--model-name", "m"]


def fail(*arguments):
    raise ValueError("out of range")


def test_open_ends_are_drawn(store):
    frame = mixed_table()
    days = np.datetime64("2024-01-01") + np.arange(len(frame)) % 300
    ends = np.select(
        [frame["a"] > 1, frame["a"] < -1], ["9999-12-31", "0001-01-01"], days.astype(str)
    )
    save_table(frame.assign(a=ends))
    summary = summary_of(*SEARCH, "--by", "a")
    assert "report_incomplete" not in codes(summary) and summary["test"]["roc_auc"] > 0.8
    assert 'id="dependence"' in mlflow.artifacts.load_text(f"runs:/{summary['run_id']}/report.html")


@pytest.mark.parametrize(
    ("module", "name", "missing"),
    [(model_plots, "curves", "The report's curves picture"), (page, "render", "The report")],
)
def test_a_part_that_fails_is_named(store, monkeypatch, module, name, missing):
    save_table()
    monkeypatch.setattr(module, name, fail)
    summary = summary_of(*SEARCH)
    assert "report_incomplete" in codes(summary) and f"{missing} is missing" in summary["output"]
    assert store.get_run(summary["run_id"]).info.status == "FINISHED"
    assert store.get_model_version_by_alias("m", "champion")


def test_the_model_is_registered_even_if_nothing_can_be_reported(store, monkeypatch):
    save_table()
    monkeypatch.setattr(findings.effects, "setting_effects", fail)
    with pytest.raises(ValueError, match="out of range"):
        command(*SEARCH)
    assert store.get_model_version_by_alias("m", "champion")
