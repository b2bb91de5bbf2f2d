# The quick study: real tables from an installed package, no network, minutes on two cores.
# Snakemake loads this file only when no --configfile is given. See README.md in this folder.

datasets: [german_uci, car_good, flare_f]
samplers: [none, class_weight, random_under, hypper, importance, importance_bagged, tomek, enn]
selectors: [none, random, forest, logistic, mutual_information, jmi, lightgbm_gain, hypper, forward]
classifiers: [auto, lightgbm, catboost]

folds: 4
repeats: 1
sizes: [0, 0.25, 0.5]
betas: [0.15, 0.3, 0.5]

sampler_catalogue:
  hypper:
    grid: {rating: [R0, R1, R2], alpha: [0, 5]}

classifier_catalogue:
  catboost:
    params: {iterations: 100, one_hot_max_size: 32}
