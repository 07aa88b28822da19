# A first look: each default sampler, a few of Optuna's proposals, and a few other classifiers.
n_trials: 20
score_candidates: none
