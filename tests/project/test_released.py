"""The surface of commits a0ac502 and 7e7ca76, from docs/reference.md. Take nothing out."""

import inspect

import pandas as pd
import pytest
from support import QUICK, children, save_table, summary_of

import rarelab
from rarelab.classifiers import CLASSIFIERS
from rarelab.cli import main
from rarelab.dimensions import Shape
from rarelab.samplers.table import SAMPLERS

FILE = "separator encoding decimal thousands skip-rows header sheet"
TABLE = f"{FILE} data target positive drop categorical na-values date-format seed"
SPACE = "clusters sample-size bins epsilon params"
RUN = "experiment summary"
SCORING = f"{TABLE} {SPACE} {RUN} test-data test-size group-column time-column folds repeats metric"
SCORING += " time-budget n-jobs scheduler samplers time-gap sample-weight negative-rate"
RULE = "beta min-precision min-recall cost-false-alarm cost-miss confidence alert-rate"
RULE += " refit signature"
FLAGS = {
    "search": f"{SCORING} {RULE} classifiers n-trials score-candidates blend model-name "
    "study-name storage",
    "compare": f"{SCORING} classifier",
    "resample": f"{TABLE} {SPACE} {RUN} sampler output weight-column",
    "register": f"{RULE} {RUN} run-id model-name data test-data",
    "predict": f"{FILE} model data output threshold keep reasons",
    "evaluate": f"{FILE} {RUN} model data by promote metric negative-rate target sample-weight",
    "retrain": f"{FILE} {RULE} {RUN} model data test-data model-name n-jobs target negative-rate",
    "reproduce": f"{RUN} study data hacide repeats",
}
UNDER, ENTROPY = "sample_size weighted draws", "bins epsilon estimator refine candidates"
BOOSTING = "learning_rate reg_lambda colsample_bytree pairs"
SETTINGS = {
    "none tomek enn one_sided ncr": "",
    "class_weight": "balance",
    "hard_negative random_under": UNDER,
    "cssmc": f"{UNDER} clusters allocation refine candidates",
    "entropy_under": f"{UNDER} {ENTROPY}",
    "entropy_over": f"ratio {ENTROPY}",
    "smote borderline_smote adasyn": "ratio neighbours",
    "random_over": "ratio",
    "self_paced": "sample_size draws",
    "near_miss cluster_centroids": "sample_size",
    "lightgbm": f"{BOOSTING} num_leaves min_child_samples extra_trees",
    "xgboost": f"{BOOSTING} max_depth min_child_weight",
    "random_forest extra_trees": "trees min_samples_leaf max_features pairs",
    "catboost": f"{BOOSTING} depth",
    "knn": "k",
    "logistic": "C kernel splines pairs",
    "mlp": "width layers alpha learning_rate networks splines pairs",
    "decision_tree": "max_depth min_samples_leaf",
}
SAMPLING = "bins epsilon max_iter estimator random_state refine sampling_strategy"
ARGUMENTS = {
    "search": "frame target settings",
    "CSSMC": "n_clusters sample_size n_candidates allocation refine random_state sampling_strategy",
    "EntropyUnderSampler": SAMPLING,
    "EntropyOverSampler": SAMPLING,
    "HardNegativeSampler": "sample_size random_state sampling_strategy",
    "ResampledClassifier": "sampler classifier use_weights n_draws random_state",
    "RareLabClassifier": "time_budget n_trials samplers classifiers metric",
    "load_policy": "uri",
    "gaussian_kl": "population subset",
    "histogram_entropy": "X bins",
    "knn_entropy": "X k",
}
SCORES = "pr_auc roc_auc f1 f1_at_half precision recall mcc g_mean brier"


def has(found, names):
    return set(names.split()) - set(found) == set()


@pytest.mark.parametrize("name", FLAGS)
def test_commands_and_flags(name):
    assert has([p.opts[0][2:] for p in main.commands[name].params], f"{FLAGS[name]} config")


@pytest.mark.parametrize("owners", SETTINGS)
def test_samplers_classifiers_and_their_settings(owners):
    for owner in owners.split():
        assert has((SAMPLERS | CLASSIFIERS)[owner].space(Shape(50, 500, 5)), SETTINGS[owners])


@pytest.mark.parametrize("name", ARGUMENTS)
def test_python_names_and_the_order_of_their_arguments(name):
    found = getattr(rarelab, name, None) or getattr(rarelab.measures, name)
    released = ARGUMENTS[name].split()
    assert list(inspect.signature(found).parameters)[: len(released)] == released
    assert issubclass(rarelab.RareLabError, Exception)


def test_logged_names_and_summary_keys(store):
    save_table()
    found = summary_of("search", *QUICK, "--samplers", "cssmc,entropy_under,none", "--n-trials", 3)
    assert has(found, "run_id model_uri alias blend_uri best cv test test_intervals baseline_test")
    assert has(found, "blend_test threshold verdict difference n_trials study_name data seconds")
    assert has(found, "expected final_rows associations warnings")
    assert has(found["best"], "sampler classifier params") and has(found["test"], SCORES)
    assert has(found["seconds"], "search trials tracking total")
    run = store.get_run(found["run_id"]).data
    assert has(
        run.params,
        "config.seed data.rows data.positives data.features best.sampler best.classifier",
    )
    assert has(
        run.metrics,
        "threshold n_trials search_seconds trials_seconds tracking_seconds total_seconds",
    )
    assert all(
        f"{kind}_{name}" in run.metrics
        for kind in ("cv", "test", "baseline_test")
        for name in SCORES.split()
    )
    assert has(run.metrics, "blend_test_pr_auc expected_precision expected_recall final_rows")
    assert has(run.tags, "verdict rarelab.version")
    artifacts = [each.path for each in store.list_artifacts(found["run_id"])]
    assert has(
        artifacts, "report.html leaderboard.csv candidates.csv summary.json config.yaml data.json"
    )
    table = pd.read_csv(store.download_artifacts(found["run_id"], "leaderboard.csv"))
    assert has(table, f"trial sampler classifier state final_score {SCORES} params run_id")
    trials = {t.data.params["sampler"]: t.data for t in children(store, found["run_id"])}
    for sampler, measure in (("cssmc", "kl"), ("entropy_under", "entropy_gap")):
        own = trials[sampler]
        assert has(own.params, "sampler classifier sample_size logistic.C") and "state" in own.tags
        assert has(own.metrics, "first_fold_pr_auc first_fold_f1 model_kb scoring_ms")
        assert has(own.metrics, f"{SCORES} folds train_rows fit_seconds kl entropy entropy_gap")
        assert has(
            own.metrics,
            f"candidate/{measure} candidate/chosen candidate/f1 candidate/roc_auc candidate/pr_auc",
        )
    assert has(store.get_registered_model("rarelab-table").aliases, "champion blend")
