# Kim and Chung, Journal of KIIT 22(5), 2024, on the ULB card data without Time.
# F1 is taken at a probability of 0.5, as published.
title: CSSMC on the card data
repeats: 5
shown: [rows, kl, f1, pr_auc, roc_auc]
classifiers:
  lightgbm: {use: LGBMClassifier, params: {verbose: -1}}
  lightgbm_l2: {use: LGBMClassifier, params: {verbose: -1, reg_lambda: 10}}
  random_forest: {use: RandomForestClassifier}
arms:
  - name: all rows
    classifiers: [lightgbm, lightgbm_l2]
  - name: all rows (forest)
    classifiers: [random_forest]
    slow: true
  - name: cssmc
    sampler: {use: CSSMC, params: {n_clusters: 15, sample_size: 20000}}
    classifiers: [lightgbm, lightgbm_l2, random_forest]
    published: {kl: 4.2, f1: 0.81}
  - name: cssmc proportional
    sampler: {use: CSSMC, params: {sample_size: 20000, allocation: proportional}}
    classifiers: [lightgbm, lightgbm_l2]
  - name: cssmc proportional refined
    sampler: {use: CSSMC, params: {sample_size: 20000, allocation: proportional, refine: true}}
    classifiers: [lightgbm, lightgbm_l2]
  - name: hard_negative
    sampler: {use: HardNegativeSampler, params: {sample_size: 4000}}
    weighted: true
    classifiers: [lightgbm_l2]
  # The classical undersamplers, at their library's defaults. 0.0172 keeps 20,000 negatives.
  - name: random_under 20,000
    sampler: {use: RandomUnderSampler, params: {sampling_strategy: 0.0172}}
    classifiers: [lightgbm, lightgbm_l2]
  - name: random_under
    sampler: {use: RandomUnderSampler}
    classifiers: [lightgbm, lightgbm_l2]
  - name: near_miss
    sampler: {use: NearMiss}
    classifiers: [lightgbm, lightgbm_l2]
  - name: cluster_centroids
    sampler: {use: ClusterCentroids}
    classifiers: [lightgbm, lightgbm_l2]
  - name: tomek
    sampler: {use: TomekLinks}
    classifiers: [lightgbm, lightgbm_l2]
    slow: true
  - name: enn
    sampler: {use: EditedNearestNeighbours}
    classifiers: [lightgbm, lightgbm_l2]
    slow: true
  - name: one_sided
    sampler: {use: OneSidedSelection}
    classifiers: [lightgbm, lightgbm_l2]
    slow: true
  - name: ncr
    sampler: {use: NeighbourhoodCleaningRule}
    classifiers: [lightgbm, lightgbm_l2]
    slow: true
