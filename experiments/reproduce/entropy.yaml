# "Resampling using Multivariate Entropy in Classification", on ROSE's hacide data.
title: Entropy-matched resampling on hacide
repeats: 100
shown: [rows, roc_auc]
classifiers:
  tree:
    use: DecisionTreeClassifier
    params: {min_samples_split: 20, min_samples_leaf: 7, ccp_alpha: 0.005}
arms:
  - {name: none, classifiers: [tree], published: {roc_auc: 0.600}}
  - {name: smote, sampler: {use: SMOTE}, classifiers: [tree], published: {roc_auc: 0.989}}
  - name: random_over
    sampler: {use: RandomOverSampler}
    classifiers: [tree]
    published: {roc_auc: 0.798}
  - name: random_under
    sampler: {use: RandomUnderSampler}
    classifiers: [tree]
    published: {roc_auc: 0.785}
  - name: entropy_over
    sampler: {use: EntropyOverSampler}
    classifiers: [tree]
    published: {roc_auc: 0.798}
  - name: entropy_under
    sampler: {use: EntropyUnderSampler}
    classifiers: [tree]
    published: {roc_auc: 0.927}
