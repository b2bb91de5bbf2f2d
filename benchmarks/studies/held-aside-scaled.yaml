# held-aside.yaml's undersampling, with LightGBM's limits scaled to small tables (hypper's default).
datasets: [german_uci, car_good, flare_f, kr_vs_k, abalone_17, hypothyroid]
samplers: [none, random_under, importance]
selectors: []
classifiers: [lightgbm]
repeats: 8
repeats_per_job: 16
both_halves: false
