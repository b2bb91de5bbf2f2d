# Our classifiers against nearest neighbours and naive Bayes, on two classes and on several.
datasets: [german, flare_f, car, nursery]
samplers: [none]
selectors: []
classifiers: [auto, hypper, knn, naive_bayes, lightgbm]
repeats: 2
repeats_per_job: 16
both_halves: false
