format_version: 8
encoding: utf-8
decimal: .
header: true
data: table.csv
target: label
positive: fraud
drop: []
categorical: []
na_values: []
seed: 0
test_size: 0.25
split: time
time_column: seen
folds: 3
repeats: 1
entities: []
windows: []
cold_start: false
trust:
- a
increasing: []
decreasing: []
params:
  kernel: rbf
  cssmc.sample_size: '100'
summary: summary.json
metric: pr_auc
samplers:
- none
- cssmc
n_jobs: 1
min_recall: 0.6
confidence: 0.9
refit: true
signature: auto
classifiers:
- logistic
n_trials: 3
score_candidates: quick
blend: true
model_name: rarelab-table
study_name: stored
storage: sqlite:///optuna.db
