# AP against rows kept and against training time.
datasets: [hr, banking, amazon, adult]
samplers: [none, random_under, importance]
selectors: []
classifiers: [lightgbm]
sizes: [0, 0.1, 0.25, 0.5]
repeats: 2
repeats_per_job: 16
classifier_catalogue:
  lightgbm:
    params: {}
both_halves: false
