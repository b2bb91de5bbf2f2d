# The whole protocol of Misiorek and Janowski (2023). `hypper plan config/paper.yaml` gives its cost.

# `fars` stands in for Criteo, whose address is reported dead. If you hold the archive, put
# `criteo` in its place; see docs/datasets.md.
datasets: [german, banking, hr, phishing, breast_cancer, fars]
samplers: [none, random_under, hypper, tomek, enn]
selectors: [none, random, forest, logistic, hypper]
classifiers: [lightgbm, catboost]

folds: 4
both_halves: false
repeats: 8
sizes: [0, 0.25, 0.5]
betas: [0.15, 0.3, 0.5]
shortlist: null

# Every distinct number is a value.
sampler_catalogue:
  hypper:
    params: {bins: null}
selector_catalogue:
  hypper:
    params: {bins: null}

# The libraries' own defaults.
classifier_catalogue:
  lightgbm:
    params: {}
  catboost:
    params: {}
