"""The built-in methods' names for people. A user's own are shown as the config has them."""

import re

from hypper.names import CONTROL

_CLASSIFIERS = {
    "auto": "Automatic model",
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
    "hypper": "Additive model",
    "knn": "Nearest neighbours",
    "naive_bayes": "Naive Bayes",
}
_METHODS = {
    CONTROL: "Doing nothing",
    "class_weight": "Class weights",
    "random_under": "Random undersampling",
    "random_best": "Best random sample",
    "random_bagged": "Random samples, bagged",
    "hypper": "Hypper",
    "importance": "Importance sampling",
    "importance_bagged": "Importance, bagged",
    "rated_importance": "Importance on ratings",
    "near_miss": "NearMiss",
    "instance_hardness": "Instance hardness",
    "tomek": "Tomek links",
    "enn": "Edited neighbours",
    "random_over": "Random oversampling",
    "smote": "SMOTE",
    "smote_tomek": "SMOTE, Tomek",
    "smote_enn": "SMOTE, ENN",
    "smote_enn_tomek": "SMOTE, ENN, Tomek",
    "tomek_jaccard": "Tomek links (Jaccard)",
    "enn_jaccard": "Edited neighbours (Jaccard)",
    "smote_jaccard": "SMOTE (Jaccard)",
    "scut": "SCUT",
    "forward": "Forward selection",
    "forward_auto": "Forward selection, own size",
    "random": "Random columns",
    "forest": "Forest importance",
    "logistic": "Logistic weights",
    "mutual_information": "Mutual information",
    "mrmr": "mRMR",
    "jmi": "JMI",
    "lightgbm_gain": "LightGBM gain",
    "wrapper": "Wrapper search",
}
_SIZED = re.compile(r"(\w+)_(0\.\d+|1)")


def classifier_name(classifier: str) -> str:
    """Name a classifier."""
    return _CLASSIFIERS.get(classifier, classifier)


def method_name(method: str) -> str:
    """Name a sampler or selector with its size: `forward_0.5` is 'Forward selection 50%'."""
    if (sized := _SIZED.fullmatch(method)) and sized[1] in _METHODS:
        return f"{_METHODS[sized[1]]} {100 * float(sized[2]):g}%"
    return _METHODS.get(method, method)


def recipe_name(scenario: str, classifier: str, method: str) -> str:
    """Name a classifier with what comes before it."""
    if method == CONTROL:
        return classifier_name(classifier)
    chosen = "columns" if scenario == "selection" else "rows"
    return f"{classifier_name(classifier)} on {chosen} by {method_name(method)}"
