# Our models against their peers, on repeated 75/25 splits. docs/benchmarks.md has the commands.
datasets:
  [amazon, adult, banking, hr, churn, german, kick, diabetes_survivors, census, noshow_lead,
   promotion, travel]
samplers: [none, random_under, rated_importance]
selectors: []
classifiers: [auto, hypper, lightgbm_default, catboost_default, autogluon, autogluon_strongest]

folds_run: 1
both_halves: false  # compare.py takes each half by itself
max_train_rows: 40000
repeats: 2
# Small tables are noisier, and cheaper.
repeats_for:
  - {datasets: [german], repeats: 16}
  - {datasets: [churn], repeats: 4}
  - {datasets: [hr, amazon], repeats: 3}
  # Undersampling is for the two boosters on the large tables.
  - {samplers: [random_under, rated_importance], datasets: [german, churn, hr], repeats: 0}
  - {samplers: [random_under, rated_importance], classifiers: [hypper, autogluon], repeats: 0}
  - {samplers: [random_under], classifiers: [catboost_default], repeats: 0}
  # It costs several times the preset.
  - {classifiers: [autogluon_strongest], repeats: 0}
  - {samplers: [none], classifiers: [autogluon_strongest], datasets: [amazon, hr, churn, german], repeats: 1}

# benchmarks/models/prepare.py writes these.
dataset_catalogue:
  diabetes_survivors:
    path: resources/downloads/diabetes.parquet
    target: outcome
    types: {admission_type_id: category, discharge_disposition_id: category, admission_source_id: category}
    screen: false
  noshow_lead:
    path: resources/downloads/noshow.parquet
    target: outcome
    types: {PatientId: category}
    screen: false

classifier_catalogue:
  lightgbm_default: {estimator: lightgbm}
  catboost_default: {estimator: catboost}
  autogluon:
    estimator: benchmarks/models/autogluon_peer.py:AutoGluon
    input: table
  autogluon_strongest:
    estimator: benchmarks/models/autogluon_peer.py:AutoGluon
    params: {models: strongest}
    input: table
