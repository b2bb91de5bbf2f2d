# Undersampling ensembles of eight LightGBM models. The self-paced one needs the package that
# benchmarks/ensembles.py names.
datasets: [german, hr, banking, amazon, adult, churn]
samplers: [none]
selectors: []
classifiers: [lightgbm, importance_bags, importance_5_bags, balanced_bagging, self_paced]
repeats: 2
repeats_for: [{datasets: [german], repeats: 4}]
repeats_per_job: 16
classifier_catalogue:
  lightgbm:
    params: {}
  importance_bags: {estimator: "benchmarks/ensembles.py:importance_bags", input: table}
  # Five of our bags take about as long as eight of the peers'.
  importance_5_bags:
    estimator: benchmarks/ensembles.py:importance_bags
    params: {n_bags: 5}
    input: table
  balanced_bagging: {estimator: "benchmarks/ensembles.py:balanced_bagging", input: table}
  self_paced: {estimator: "benchmarks/ensembles.py:self_paced", input: table}
both_halves: false
