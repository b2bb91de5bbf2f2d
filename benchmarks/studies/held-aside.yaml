# Tables that played no part in designing ImportanceUnderSampler and ForwardSelector.
datasets: [german_uci, car_good, flare_f, kr_vs_k, abalone_17, hypothyroid]
samplers: [none, random_under, importance]
selectors: [none, forward, lightgbm_gain, forest, logistic, mrmr, jmi, hypper]
classifiers: [lightgbm]
repeats: 4
repeats_per_job: 16
classifier_catalogue:
  lightgbm:
    params: {}
both_halves: false
