# CSSMC's settings alone, under LightGBM, with every candidate subset trained on.
samplers: [cssmc]
classifiers: [lightgbm]
clusters: 5:40
sample_size: 500:20000
params:
  cssmc.allocation: [equal, proportional]
score_candidates: all
time_budget: 300
