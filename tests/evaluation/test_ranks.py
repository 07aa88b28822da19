import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rarelab.evaluation.ranks import Ranking

NAMES = ["none", "a", "b", "c"]


def scores(tables, shifts=(0, 0, 0, 0), seed=0):
    rng = np.random.default_rng(seed)
    values = rng.uniform(0.2, 0.8, (tables, 1)) + rng.normal(shifts, 0.01, (tables, len(NAMES)))
    return pd.DataFrame(values, columns=NAMES)


def test_ranks_and_friedmans_test_are_scipys_with_ties_too():
    table = scores(9, (0, 0.01, 0, -0.01)).round(2)
    ranking = Ranking.of(table)
    expected = stats.rankdata(-table, axis=1).mean(axis=0)
    assert list(ranking.mean_ranks[NAMES]) == pytest.approx(expected)
    assert ranking.friedman_p_value == pytest.approx(
        stats.friedmanchisquare(*table.T.values).pvalue
    )


def test_holm_corrects_for_every_pair_and_cliques_follow_the_pairs():
    ranking = Ranking.of(scores(10, (0, 0.2, 0, -0.2)))
    assert list(ranking.pairs["p_value"][:5]) == pytest.approx([6 * 2 / 2**10] * 5)
    verdicts = [ranking.verdict(name, "none") for name in "abc"]
    assert verdicts == ["helps", "no detectable difference", "hurts"]
    assert [set(clique) for clique in ranking.cliques()] == [{"none", "b"}]


def test_fewer_than_the_least_tables_can_show_nothing():
    least = Ranking.of(scores(2)).least_tables
    for tables, verdict in ((least - 1, "no detectable difference"), (least, "helps")):
        assert Ranking.of(scores(tables, (0, 0.2, 0.1, -0.2))).verdict("a", "none") == verdict


def test_a_missing_score_counts_neither_for_a_sampler_nor_against_it():
    table = scores(40, (0, 0.2, 0, 0)).assign(never=np.nan)
    table.loc[:29, "a"] = np.nan
    ranking = Ranking.of(table)
    assert ranking.mean_ranks["a"] == 1 and "never" not in ranking.mean_ranks
    assert ranking.pair("a", "none")["tables"] == 10 and ranking.verdict("a", "none") == "helps"


@pytest.mark.slow
def test_samplers_that_are_alike_are_seldom_told_apart():
    rankings = []
    for seed in range(150):
        table = scores(14, seed=seed)
        table.loc[:3, "c"] = np.nan
        rankings.append(Ranking.of(table))
    assert 0.01 < np.mean([ranking.friedman_p_value < 0.05 for ranking in rankings]) < 0.09
    assert (
        np.mean([ranking.cliques() != [list(ranking.mean_ranks.index)] for ranking in rankings])
        < 0.06
    )
