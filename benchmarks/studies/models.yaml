# Our models against their peers, on repeated 75/25 splits. `make bench-models` runs it.
datasets:
  [amazon, adult, banking, hr, churn, german, kick, diabetes_survivors, census, noshow_lead,
   promotion, travel]
samplers: [none]
selectors: []
classifiers: [lightgbm_default, catboost_default, autogluon]

folds_run: 1
max_train_rows: 40000
repeats: 2
# Small tables are noisier, and cheaper.
repeats_for:
  - {datasets: [german], repeats: 16}
  - {datasets: [churn], repeats: 4}
  - {datasets: [hr, amazon], repeats: 3}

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
