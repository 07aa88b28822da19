"""The headline, the sentences and the table of `compare` all follow one rule."""

import re

import numpy as np
import pytest

from rarelab.report import comparison, sentences
from rarelab.stored.trial import Outcome, Trial
from rarelab.training.policy import Policy


def trial(number, sampler, gain, folds=10, noise=0.01):
    scores = (0.5 + gain + noise * np.array([1, -1] * 5))[:folds]
    state = "complete" if folds == 10 else "pruned" if folds else "stopped"
    return Trial(
        number, Policy(sampler, "logistic"), Outcome(state, folds=[{"f1": s} for s in scores]), 0
    )


def said_of(*others):
    """Return the verdict, the headline, the sentences, and each sampler's row of the table."""
    trials = [trial(0, "none", 0, noise=0), *others]
    found = comparison.compared(trials, "f1", 0.25)
    table = comparison.table_of(trials, "f1", found)
    rows = {row[0]: row[1:] for row in comparison.shown(table, "f1", [])[1:]}
    reasons = " ".join(
        comparison.reasons(table, found, "f1", trials[0].policy) + sentences.unfinished(trials)
    )
    return found.verdict, comparison.headline(table, found.verdict), reasons, rows


@pytest.mark.parametrize(
    ("gains", "verdict", "headline"),
    [
        ([0.1, -0.1], "helps", "Resampling helps."),
        ([-0.1, -0.2], "hurts", "Resampling hurts."),
        ([0.0, -0.2], "no detectable difference", "No sampler detectably helps, and 1 hurts."),
        ([0.016], "helps", "Resampling helps."),
        (
            [0.016] + [0.0] * 14,
            "no detectable difference",
            "Resampling makes no detectable difference.",
        ),
        (
            [-0.016] * 4 + [-0.1] * 7,
            "no detectable difference",
            "No sampler detectably helps, and 7 hurt.",
        ),
    ],
)
def test_the_sentences_count_the_tables_own_rows(gains, verdict, headline):
    *found, reasons, rows = said_of(*(trial(n, f"s{n}", gain) for n, gain in enumerate(gains, 1)))
    assert found == [verdict, headline] and f"Of {len(rows) - 1} sampler" in reasons
    for word in ("help", "hurt"):
        told = re.search(rf"(\d+) {word}", reasons)
        assert int(told[1] if told else 0) == sum(row[0] == f"{word}s" for row in rows.values())
    del rows["none"]
    for result, change, _ in rows.values():
        low, high = map(float, re.search(r"\((\S+) to (\S+)\)", change).groups())
        assert result == (
            "helps" if low > 0 else "hurts" if high < 0 else "no detectable difference"
        )
    assert f"is s1, which changes F1 by {rows['s1'][1]}" in reasons


def test_a_leader_that_was_cut_short_is_marked_and_decides_nothing():
    cut, late = trial(1, "smote", 0.3, folds=4), trial(3, "enn", 0, folds=0)
    verdict, _, reasons, rows = said_of(cut, trial(2, "cssmc", 0.001), late)
    assert verdict == "no detectable difference" and "The best sampler is cssmc" in reasons
    assert rows["smote"] == ["unfinished (4 of 10 folds)", "", ""]
    assert "2 did not finish" in reasons and "before smote and enn had finished" in reasons


def test_class_weights_are_counted_but_are_not_resampling():
    verdict, headline, reasons, _ = said_of(trial(1, "class_weight", 0.1), trial(2, "smote", 0))
    assert verdict == "no detectable difference" and headline.startswith("Class weights help, but")
    assert "Of 2 samplers tried with logistic regression, 1 helps" in reasons


def test_a_leader_that_is_unsure_is_told_apart_from_the_sampler_that_helps():
    _, headline, reasons, _ = said_of(trial(1, "smote", 0.1, noise=0.3), trial(2, "cssmc", 0.05))
    assert headline == "Resampling helps." and "unlike the smaller one of cssmc" in reasons
