# The entropy samplers as published, on the data of their article.
data: hacide
samplers: [entropy_under, entropy_over]
classifiers: [decision_tree]
bins: 5:20
epsilon: 0.001:0.1
params:
  estimator: histogram
  refine: false
metric: roc_auc
n_trials: 40
