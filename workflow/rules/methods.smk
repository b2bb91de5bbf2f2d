rule resample:
    """Sample the training rows: one dataset, sampler and repeat."""
    input:
        study.resample.input,
    output:
        "results/work/resample/{job}.done",
    log:
        "results/logs/resample/{job}.log",
    params:
        tasks=study.resample.tasks,
    priority: study.resample.priority
    group:
        study.resample.group
    resources:
        **study.resample.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/resample.py"


rule select:
    """Rank the features on the training rows: one dataset, selector and repeat."""
    input:
        study.select.input,
    output:
        "results/work/select/{job}.done",
    log:
        "results/logs/select/{job}.log",
    params:
        tasks=study.select.tasks,
    priority: study.select.priority
    group:
        study.select.group
    resources:
        **study.select.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/select_features.py"


rule train:
    """Fit, tune and predict: one dataset, method, classifier and repeat."""
    input:
        study.train.input,
    output:
        "results/work/train/{job}.done",
    log:
        "results/logs/train/{job}.log",
    params:
        tasks=study.train.tasks,
    priority: study.train.priority
    threads: study.train.threads
    group:
        study.train.group
    resources:
        **study.train.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/train.py"


rule score:
    """Turn one dataset's and classifier's predictions into metrics."""
    input:
        study.score.input,
    output:
        "results/work/score/{job}.zip",
    log:
        "results/logs/score/{job}.log",
    params:
        tasks=study.score.tasks,
    group:
        study.score.group
    resources:
        **study.score.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/score.py"


rule refit:
    """Fit one dataset's recommended recipe to all rows, and save it."""
    input:
        study.refit.input,
    output:
        directory("results/work/refit/{job}"),
    log:
        "results/logs/refit/{job}.log",
    params:
        tasks=study.refit.tasks,
    threads: study.refit.threads
    resources:
        **study.refit.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/refit.py"
