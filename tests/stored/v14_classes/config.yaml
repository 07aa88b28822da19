format_version: 14
encoding: utf-8
decimal: .
header: true
data: table.csv
target: label
drop: []
categorical: []
na_values: []
seed: 0
test_size: 0.25
split: auto
time_column: time
folds: 3
repeats: 1
time_gap: 2d
entities:
- device
windows:
- 7d
cold_start: false
trust: []
increasing: []
decreasing: []
params:
  cssmc.sample_size: '80'
  features: no_ids
  kernel: linear
  lightgbm.learning_rate: '0.3'
  num_leaves: '4'
  pairs: 'false'
  splines: 'false'
  trees: '4'
  width: '8'
summary: summary.json
metric: pr_auc
samplers:
- none
- cssmc
n_jobs: 1
min_recall:
  fraud: 0.5
confidence: 0.9
refit: true
signature: auto
classifiers:
- lightgbm
- extra_trees
- logistic
- mlp
n_trials: 15
score_candidates: quick
blend: true
model_name: rarelab-table
study_name: stored
storage: sqlite:///optuna.db
