# HypperClassifier against nearest neighbours and naive Bayes, on two classes and on several.
datasets: [german, hr, churn, flare_f, car, nursery]
samplers: [none]
selectors: []
classifiers: [hypper, knn, naive_bayes, lightgbm]
repeats: 2
repeats_per_job: 16
