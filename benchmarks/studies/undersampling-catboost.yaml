# undersampling.yaml's question, put to CatBoost at 199 iterations.
datasets: [banking, amazon, adult]
samplers: [none, random_under, importance]
selectors: []
classifiers: [catboost]
repeats: 3
repeats_per_job: 16
classifier_catalogue:
  catboost:
    params: {iterations: 199}
both_halves: false
