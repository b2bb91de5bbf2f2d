# The slow peers, on the first folds of undersampling.yaml. Amazon is left out, since instance
# hardness takes minutes on each fold of its thousands of one-hot columns.
datasets: [german, hr, banking, fars, adult, churn]
samplers: [none, random_under, weighted_random, importance, hypper, near_miss, instance_hardness]
selectors: []
classifiers: [lightgbm]
repeats: 1
repeats_for: [{datasets: [german], repeats: 4}]
repeats_per_job: 16
sampler_catalogue:
  weighted_random:
    estimator: benchmarks/weighted_random.py:WeightedRandom
    sized: true
    input: table
classifier_catalogue:
  lightgbm:
    params: {}
both_halves: false
