rule download:
    """Fetch a raw file, on the node that has the network."""
    output:
        update("resources/downloads/{file}"),
    log:
        "results/logs/download/{file}.log",
    params:
        tasks=study.tasks,
    localrule: True
    script:
        "../scripts/download.py"


rule preprocess:
    """Read and type one dataset."""
    input:
        raw=study.raw_file,
    output:
        "results/work/preprocess/{dataset}/{source}-{digest}.zip",
    log:
        "results/logs/preprocess/{dataset}/{source}-{digest}.log",
    params:
        tasks=study.tasks,
    priority: study.priority
    resources:
        **study.resources,
    script:
        "../scripts/preprocess.py"


rule folds:
    """Split one dataset's rows, once for each repeat."""
    input:
        table=study.output_of("preprocess"),
    output:
        "results/work/folds/{dataset}/{repeat}-{digest}.zip",
    log:
        "results/logs/folds/{dataset}/{repeat}-{digest}.log",
    params:
        tasks=study.tasks,
    priority: study.priority
    group:
        study.group
    resources:
        **study.resources,
    script:
        "../scripts/folds.py"


rule describe:
    """Gather one dataset's facts, and its best features and values."""
    input:
        table=study.output_of("preprocess"),
        folds=study.output_of("folds"),
    output:
        "results/work/describe/{dataset}-{digest}.zip",
    log:
        "results/logs/describe/{dataset}-{digest}.log",
    params:
        tasks=study.tasks,
    group:
        study.group
    resources:
        **study.resources,
    script:
        "../scripts/describe.py"
