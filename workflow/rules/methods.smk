# A job of `resample`, `select` or `train` writes a file for each size and fold of its repeat.
# Snakemake is shown the one that it writes last; `params.tasks` lists them all.


rule resample:
    """Sample the training rows: one dataset, sampler and repeat."""
    input:
        table=study.output_of("preprocess"),
        folds=study.output_of("folds"),
        fetched=study.downloads,
    output:
        "results/work/resample/{dataset}/{method}/{split}-{digest}.zip",
    log:
        "results/logs/resample/{dataset}/{method}/{split}-{digest}.log",
    params:
        tasks=study.tasks,
    priority: study.priority
    group:
        study.group
    resources:
        **study.resources,
    script:
        "../scripts/resample.py"


rule select:
    """Rank the features on the training rows: one dataset, selector and repeat."""
    input:
        table=study.output_of("preprocess"),
        folds=study.output_of("folds"),
        fetched=study.downloads,
    output:
        "results/work/select/{dataset}/{method}/{split}-{digest}.zip",
    log:
        "results/logs/select/{dataset}/{method}/{split}-{digest}.log",
    params:
        tasks=study.tasks,
    priority: study.priority
    group:
        study.group
    resources:
        **study.resources,
    script:
        "../scripts/select_features.py"


rule train:
    """Fit, tune and predict: one dataset, method, classifier and repeat."""
    input:
        table=study.output_of("preprocess"),
        folds=study.output_of("folds"),
        samples=study.output_of("resample"),
        rankings=study.output_of("select"),
        shortlists=study.output_of("train"),
        fetched=study.downloads,
    output:
        "results/work/train/{dataset}/{method}/{classifier}/{split}-{digest}.zip",
    log:
        "results/logs/train/{dataset}/{method}/{classifier}/{split}-{digest}.log",
    params:
        tasks=study.tasks,
    priority: study.priority
    threads: study.threads
    group:
        study.group
    resources:
        **study.resources,
    script:
        "../scripts/train.py"


rule score:
    """Turn one dataset's and classifier's predictions into metrics."""
    input:
        table=study.output_of("preprocess"),
        folds=study.output_of("folds"),
        predictions=study.output_of("train"),
    output:
        "results/work/score/{dataset}/{classifier}-{digest}.zip",
    log:
        "results/logs/score/{dataset}/{classifier}-{digest}.log",
    params:
        tasks=study.tasks,
    group:
        study.group
    resources:
        **study.resources,
    script:
        "../scripts/score.py"


rule fit:
    """Fit the automatic model to all of one dataset's rows. `hypper fit` does this itself."""
    input:
        table=study.output_of("preprocess"),
        fetched=study.downloads,
    output:
        directory("results/work/fit/{dataset}-{digest}"),
    log:
        "results/logs/fit/{dataset}-{digest}.log",
    params:
        tasks=study.tasks,
    priority: study.priority
    threads: study.threads
    resources:
        **study.resources,
    script:
        "../scripts/fit.py"


rule refit:
    """Save one dataset's model: the automatic one, or a recipe that clearly beats it."""
    input:
        table=study.output_of("preprocess"),
        automatic=study.output_of("fit"),
        folds=study.output_of("folds"),
        predictions=study.output_of("train"),
        scores=study.output_of("score"),
        fetched=study.downloads,
    output:
        directory("results/work/refit/{dataset}-{digest}"),
    log:
        "results/logs/refit/{dataset}-{digest}.log",
    params:
        tasks=study.tasks,
    threads: study.threads
    resources:
        **study.resources,
    script:
        "../scripts/refit.py"
