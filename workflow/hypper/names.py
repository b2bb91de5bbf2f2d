"""The entries of the method catalogues that the code itself has to know."""

CONTROL = "none"
AUTO, AUTO_ESTIMATOR = "auto", "hypper.classifiers.auto:AutoClassifier"
RANDOM = "random_under"
# What a config may write as `estimator` in place of an import path.
BOOSTERS = {
    "lightgbm": "hypper.classifiers.lightgbm:LightGBMClassifier",
    "catboost": "hypper.classifiers.catboost:CatBoostClassifier",
}
