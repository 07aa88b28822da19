"""A command advises only flags that it has. `support.command` checks that of all that it prints."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from support import PROJECT, QUICK, command, mixed_table, refusal, save_table, summary_of

from rarelab.advice import without_flags
from rarelab.cli import main

# Those of MLflow and Optuna, in commands that a message spells out.
OTHER_PROGRAMS = {"--backend-store-uri", "--experiment-name", "--help"}
TABLE = mixed_table().assign(day=pd.date_range("2024", periods=600, freq="D"), weight=1.0)
EARLY = TABLE.assign(label=TABLE["label"].mask(TABLE.index > 400, "fine"))
FAULTY = {
    "no late positives": EARLY,
    "no early positives": TABLE.assign(label=TABLE["label"].mask(TABLE.index < 380, "fine")),
    "a word for a number": TABLE.assign(a=["high", *TABLE["a"][1:]]),
    "a word for a weight": TABLE.assign(weight=["heavy", *TABLE["weight"][1:]]),
    "no time": TABLE.assign(day=TABLE["day"].mask(TABLE.index == 3)),
    "other labels": TABLE.assign(label=np.where(TABLE["label"] == "fraud", "bad", "good")),
    "too few rows": TABLE[:40],
}


@pytest.fixture(scope="module", autouse=True)
def searched(module_store):
    save_table(TABLE)
    given = ["--time-column", "day", "--time-gap", "3d", "--sample-weight", "weight"]
    summary_of("search", *QUICK, *given, "--samplers", "none", "--n-trials", 1, "--model-name", "m")


@pytest.mark.parametrize("fault", FAULTY)
def test_retrain_gives_a_fix_that_it_can_carry_out(fault):
    save_table(FAULTY[fault], "new.csv")
    said = refusal("retrain", "--model", "models:/m/1", "--data", "new.csv")
    assert re.search(r"\. (Give|Fix|Add|The target)", said)


@pytest.mark.parametrize("fault", ["a word for a weight", "no time"])
def test_so_does_evaluate(fault):
    save_table(FAULTY[fault], "new.csv")
    assert ". Fix those" in refusal("evaluate", "--model", "models:/m/1", "--data", "new.csv")


def test_a_warning_in_retrains_summary_has_no_flag_that_it_lacks():
    save_table(TABLE.assign(b=TABLE["label"] == "fraud"), "new.csv")
    warnings = str(summary_of("retrain", "--model", "models:/m/1", "--data", "new.csv")["warnings"])
    assert "the model must not use it" in warnings and "--drop" not in warnings


def test_only_a_fix_is_ever_left_out():
    message = "It has '--seed' in row 2. Fix '--seed' there. Or change --seed. Or give --data."
    assert without_flags(message, {"--seed"}) == message.replace(" Or change --seed.", "")


def test_every_flag_in_the_source_belongs_to_some_command():
    known = {option.opts[0] for each in main.commands.values() for option in each.params}
    for path in (PROJECT / "src").rglob("*.py"):
        texts = [
            n.value for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Constant)
        ]
        named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*[a-z]", " ".join(map(str, texts))))
        assert named <= known | OTHER_PROGRAMS, path


def test_control_characters_in_a_table_do_not_reach_the_terminal():
    nasty = "\x1b]0;title\x1b\\\x9b2J\u202e"
    frame = mixed_table().replace({"fraud": f"fraud{nasty}", "red": f"red{nasty}"})
    save_table(frame.rename(columns={"label": f"label{nasty}", "a": f"a{nasty}"}), "nasty.csv")
    given = ["--data", "nasty.csv", "--target", f"label{nasty}"]
    said = command("search", *QUICK, *given, "--n-trials", 1, "--samplers", "none")
    said += command("evaluate", "--model", "models:/rarelab-nasty/1", *given[:2], "--by", "colour")
    said += refusal("search", *given, "--drop", f"id,a{nasty},b,count,colour")
    assert said.count(r"\x1b]0;title") > 3 and not set(said) & set("\x1b\x9b\u202e")
