# A first look: one turn for each default sampler, and a few other classifiers.
n_trials: 12
score_candidates: none
