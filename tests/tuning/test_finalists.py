from dataclasses import replace

import pytest
from support import prepared

from rarelab.model.policy import Trial
from rarelab.tuning.finalists import Finalists
from rarelab.tuning.scoring import Task, score_policy


def test_no_time_is_kept_for_fresh_folds_that_a_slow_baseline_rules_out():
    _, folds, space = prepared(fresh=1)
    policy = space.policy("random_under", "logistic")
    scored = score_policy(folds, Task(policy, folds.shared))
    finalists = Finalists(folds, space, "pr_auc", blend=False, test_rows=0)
    finalists.add(Trial(0, policy, replace(scored.outcome, seconds=4.0), 0.0), scored.fits)
    assert finalists.seconds_needed(60, 2, unfinished=1) == pytest.approx(2.2)
    assert finalists.seconds_needed(60, 2, unfinished=20) == 0
