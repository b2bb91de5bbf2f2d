"""How to read each kind of figure."""

INDEX = "captions.json"
KEPT = "Mean test AP. A line joins one method's sizes, and the dotted line is doing nothing."
CAPTIONS = {
    "intervals": (
        "Each method's test AP less that of training on all rows and columns, fold by fold. "
        "A line that crosses zero is no clear difference. The lines allow for folds sharing "
        "training rows and for the number of comparisons, as the verdicts do."
    ),
    "box": (
        "Test AP over the folds: median, quartiles, whiskers to 1.5 interquartile ranges, and "
        "outliers. The dotted line is the median of doing nothing."
    ),
    "nemenyi": (
        "Mean rank by test AP; 1 is best. A bar joins methods that Friedman's and Nemenyi's "
        "tests cannot tell apart, and CD is the critical difference."
    ),
    "precision_recall": (
        "Pooled test rows; higher is better. Named are doing nothing, the three best methods on "
        "the validation rows, and random undersampling."
    ),
    "calibration": "Pooled test rows. A curve on the diagonal gives true probabilities.",
    "rows_kept": KEPT,
    "features_kept": KEPT,
    "time": "Mean test AP against the CPU seconds of sampling or selecting and of every fit.",
    "features": "A feature's gain is what it adds to those above it; a copy adds nothing.",
    "values": (
        "The values with the highest hypergraph ratings, with their row counts. The dotted line "
        "is the rate in the whole table. These are associations, not causes."
    ),
    "won_back": (
        "(method − random) / (none − random) at equal size: 0 is no better than random "
        "undersampling, 1 as good as all rows. Mean over datasets ± one standard error over "
        "folds."
    ),
    "selection_means": "Test AP, mean over sizes and datasets ± one standard error over folds.",
}
