import optuna
from support import QUICK, save_table, summary_of

from rarelab.classifiers import CLASSIFIERS
from rarelab.classifiers.base import ClassifierKind
from rarelab.dimensions import Choice, Interval


def test_a_study_resumes_after_a_classifier_a_choice_and_a_setting_were_added(store, monkeypatch):
    save_table()
    search = [
        "search",
        *QUICK[:4],
        "--folds",
        2,
        "--repeats",
        1,
        "--samplers",
        "none",
        "--study-name",
        "s",
    ]
    for name in set(CLASSIFIERS) - {"logistic"}:
        monkeypatch.delitem(CLASSIFIERS, name)
    summary_of(*search, "--n-trials", 2)
    old = CLASSIFIERS["logistic"]
    more = {
        "kernel": Choice(("flat", "linear")),
        "C": Interval(1.0, 2.0, 1.5, log=False),
        "new": Choice((1, 2)),
    }
    monkeypatch.setitem(
        CLASSIFIERS, "logistic", ClassifierKind(old.fit, lambda shape: more, old.seconds)
    )
    monkeypatch.setitem(CLASSIFIERS, "novel", old)
    assert summary_of(*search, "--n-trials", 7)["n_trials"] == 7
    params = optuna.load_study(study_name="s", storage="sqlite:///optuna.db").trials_dataframe()
    assert "novel" in set(params["params_classifier#2"]) and "flat" in set(
        params["params_logistic.kernel#2"]
    )
