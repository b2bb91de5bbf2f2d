# The share of random undersampling's loss that ImportanceUnderSampler wins back, at equal classes.
# The smaller a dataset's loss, the more repeats it takes to measure.
datasets: [german, hr, banking, fars, amazon, adult, churn]
samplers: [none, random_under, importance]
selectors: []
classifiers: [lightgbm]
repeats: 6
repeats_by_dataset: {german: 64, hr: 32, churn: 32, fars: 3, amazon: 3}
repeats_per_job: 16
classifier_catalogue:
  lightgbm:
    params: {}
