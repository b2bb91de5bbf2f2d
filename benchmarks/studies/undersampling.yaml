# The share of random undersampling's loss that ImportanceUnderSampler wins back, at equal classes.
# The smaller a dataset's loss, the more repeats it takes to measure.
datasets: [german, hr, banking, fars, amazon, adult, churn]
samplers: [none, random_under, importance]
selectors: []
classifiers: [lightgbm]
repeats: 6
repeats_for:
  - {datasets: [german], repeats: 64}
  - {datasets: [hr, churn], repeats: 32}
  - {datasets: [fars, amazon], repeats: 3}
repeats_per_job: 16
classifier_catalogue:
  lightgbm:
    params: {}
both_halves: false
