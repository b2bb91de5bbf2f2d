# ForwardSelector against the filters and the LightGBM wrapper.
datasets: [german, breast_cancer, phishing, banking, hr, adult, amazon, churn, fars]
samplers: []
selectors: [none, forward, forward_auto, wrapper, lightgbm_gain, forest, logistic, mrmr, jmi, hypper]
classifiers: [lightgbm]
repeats: 1
repeats_for:
  - {datasets: [german], repeats: 8}
  - {datasets: [breast_cancer], repeats: 12}
  - {datasets: [churn], repeats: 2}
repeats_per_job: 16
dataset_catalogue:
  hr: {scenarios: [selection]}
  fars: {sample: 0.333, rows: 33600}
selector_catalogue:
  hypper:
    params: {bins: null}
classifier_catalogue:
  lightgbm:
    params: {}
both_halves: false
