# The study behind docs/replication.md: the paper's protocol, with `fars` standing in for Criteo.
# `make replication` runs it and rewrites that page.

datasets: [german, banking, hr, phishing, breast_cancer, fars]
samplers:
  [none, random_under, hypper, tomek, enn,
   random_best, hypper_probability, hypper_binned, importance]
selectors:
  [none, random, forest, logistic, hypper,
   hypper_probability, hypper_binned, forward]
classifiers: [lightgbm, catboost]

folds: 4
both_halves: false
repeats: 8
repeats_per_job: 2
sizes: [0, 0.25, 0.5]
betas: [0.15, 0.3, 0.5]
shortlist: 2

# Take out a rule to run more; finished fits are kept.
repeats_for:
  # A default CatBoost fit costs as much as 60 to 500 of LightGBM. One repeat takes it 70 CPU
  # minutes on Banking, and on fars as long as all the rest.
  - {classifiers: [catboost], datasets: [banking, hr, phishing], repeats: 1}
  - classifiers: [catboost]
    datasets: [german, breast_cancer]
    samplers: [importance]
    selectors: [forward]
    repeats: 1
  - {classifiers: [catboost], datasets: [fars], repeats: 0}
  # The control and the other readings each cost as much as Hypper: equal classes, LightGBM only.
  - {samplers: &readings [hypper_probability, hypper_binned], repeats: 2}
  - {samplers: *readings, datasets: [banking, hr], repeats: 0}
  - {samplers: &extra [random_best, hypper_probability, hypper_binned], sizes: [0.25, 0.5], repeats: 0}
  - {samplers: *extra, selectors: *readings, classifiers: [catboost], repeats: 0}

sampler_catalogue:
  hypper:
    params: {bins: null}
  hypper_binned: &sampler
    estimator: hypper.samplers.hypper:HypperUnderSampler
    sized: true
    grid:
      - {rating: [R0, R1, R2], k: [1, 2, 3], cumulative: [false], alpha: [0, 5, 40, 500]}
      - {rating: [R0, R1, R2], k: [2, 3], cumulative: [true], alpha: [0, 5, 40, 500]}
  hypper_probability:
    <<: *sampler
    params: {bins: null, walk: probability}

selector_catalogue:
  hypper:
    params: {bins: null}
  hypper_binned: &selector
    estimator: hypper.selectors.hypper:HypperSelector
    grid: {k: [2, 3]}
  hypper_probability:
    <<: *selector
    params: {bins: null, walk: probability}

# The libraries' own defaults.
classifier_catalogue:
  lightgbm:
    params: {}
  catboost:
    params: {}
