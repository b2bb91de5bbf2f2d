# The study behind docs/replication-fars.md: one repeat of replication.yaml's protocol with CatBoost
# on `fars`. It stands apart because it costs about as much as all the rest.

datasets: [fars]
samplers: [none, random_under, hypper, tomek, enn, importance]
selectors: [none, random, forest, logistic, hypper, forward]
classifiers: [lightgbm, catboost]

folds: 4
repeats: 8
repeats_for: [{repeats: 1}]
sizes: [0, 0.25, 0.5]
betas: [0.15, 0.3, 0.5]
shortlist: 2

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
