# The catalogues of methods. A config picks from them by name and may add to them or change them.

sampler_catalogue:
  none: {}
  class_weight:
    estimator: hypper.samplers.random:ClassWeighter
  random_under:
    estimator: hypper.samplers.random:MixedRandomUnderSampler
    sized: true
  # The control for Hypper's tuning: the best of as many random draws, picked on validation.
  random_best:
    estimator: hypper.samplers.random:MixedRandomUnderSampler
    sized: true
    draws: hypper
  random_bagged:
    estimator: hypper.samplers.random:MixedRandomUnderSampler
    sized: true
    bags: 8
  hypper:
    estimator: hypper.samplers.hypper:HypperUnderSampler
    sized: true
    grid:
      - {rating: [R0, R1, R2], k: [1, 2, 3], cumulative: [false], alpha: [0, 5, 40, 500]}
      - {rating: [R0, R1, R2], k: [2, 3], cumulative: [true], alpha: [0, 5, 40, 500]}
  importance:
    estimator: hypper.samplers.importance:ImportanceUnderSampler
    sized: true
  # What ResampledClassifier(n_bags=8) does, with the draws shared by every classifier.
  importance_bagged:
    estimator: hypper.samplers.importance:ImportanceUnderSampler
    sized: true
    bags: 8
  # Rate on all rows, and train on few.
  rated_importance:
    estimator: hypper.samplers.importance:ImportanceUnderSampler
    encoder: {estimator: hypper.encoders.hyperedge:HyperedgeEncoder}
    sized: true
  near_miss:
    estimator: imblearn.under_sampling:NearMiss
    sized: true
    max_rows: 200000
  instance_hardness:
    estimator: imblearn.under_sampling:InstanceHardnessThreshold
    sized: true
    max_rows: 200000
  tomek:
    estimator: hypper.samplers.cleaning:MixedTomekLinks
    job: neighbours
    max_rows: 200000
  enn:
    estimator: hypper.samplers.cleaning:MixedENN
    job: neighbours
    max_rows: 200000
  random_over:
    estimator: hypper.samplers.random:MixedRandomOverSampler
  smote:
    estimator: hypper.samplers.smote:MixedSMOTE
    max_rows: 500000
  smote_tomek:
    estimator: hypper.samplers.hybrids:MixedSMOTETomek
    max_rows: 100000
  smote_enn:
    estimator: hypper.samplers.hybrids:MixedSMOTEENN
    max_rows: 100000
  smote_enn_tomek:
    estimator: hypper.samplers.hybrids:MixedSMOTEENNTomek
    max_rows: 100000
  # For binary and categorical columns only.
  tomek_jaccard:
    estimator: hypper.samplers.cleaning:MixedTomekLinks
    params: {metric: jaccard}
    job: jaccard_neighbours
    max_rows: 200000
  enn_jaccard:
    estimator: hypper.samplers.cleaning:MixedENN
    params: {metric: jaccard}
    job: jaccard_neighbours
    max_rows: 200000
  smote_jaccard:
    estimator: hypper.samplers.smote:MixedSMOTE
    params: {metric: jaccard}
    max_rows: 500000
  scut:
    estimator: hypper.samplers.scut:SCUT
    max_rows: 500000

selector_catalogue:
  none: {}
  hypper:
    estimator: hypper.selectors.hypper:HypperSelector
    grid: {k: [2, 3]}
  forward:
    estimator: hypper.selectors.forward:ForwardSelector
  # The same selector, left to choose its own number of features.
  forward_auto:
    estimator: hypper.selectors.forward:ForwardSelector
    sized: false
  random:
    estimator: hypper.selectors.baselines:RandomSelector
  forest:
    estimator: hypper.selectors.baselines:ForestSelector
  logistic:
    estimator: hypper.selectors.baselines:LogisticSelector
  mutual_information:
    estimator: hypper.selectors.information:MutualInformationSelector
  mrmr:
    estimator: hypper.selectors.information:MRMRSelector
  jmi:
    estimator: hypper.selectors.information:JMISelector
  lightgbm_gain:
    estimator: hypper.selectors.boosted:GainSelector
  # Searches half of the features; raise this for a larger beta.
  wrapper:
    estimator: hypper.selectors.boosted:WrapperSelector
    params: {n_features_to_select: 0.5}

classifier_catalogue:
  auto:
    estimator: hypper.classifiers.auto:AutoClassifier
    alone: true
  lightgbm:
    estimator: lightgbm
    # LightGBM's own limits on leaves and categories keep it from learning on a few hundred rows.
    params: {scale_to_rows: true}
  catboost:
    estimator: catboost
    # Below 200 iterations CatBoost switches to a mode that costs a third. Its category
    # statistics are too coarse to tell rates of a few percent apart, so few-valued columns are one-hot.
    params: {iterations: 199, one_hot_max_size: 32}
    shortlist_with: lightgbm
  hypper:
    estimator: hypper.classifiers.hypper:HypperClassifier
  knn:
    estimator: sklearn.neighbors:KNeighborsClassifier
    grid: {n_neighbors: [5, 20, 80]}
    max_rows: 200000
  naive_bayes:
    estimator: sklearn.naive_bayes:MultinomialNB
    input: indicators
