rule download:
    """Fetch a raw file, on the node that has the network."""
    output:
        "resources/downloads/{job}",
    log:
        "results/logs/download/{job}.log",
    params:
        tasks=study.download.tasks,
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/download.py"


rule preprocess:
    """Read and type one dataset."""
    input:
        study.preprocess.input,
    output:
        "results/work/preprocess/{job}.zip",
    log:
        "results/logs/preprocess/{job}.log",
    params:
        tasks=study.preprocess.tasks,
    priority: study.preprocess.priority
    resources:
        **study.preprocess.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/preprocess.py"


rule folds:
    """Split one dataset's rows, once for each repeat."""
    input:
        study.folds.input,
    output:
        "results/work/folds/{job}.done",
    log:
        "results/logs/folds/{job}.log",
    params:
        tasks=study.folds.tasks,
    priority: study.folds.priority
    group:
        study.folds.group
    resources:
        **study.folds.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/folds.py"


rule describe:
    """Gather one dataset's facts, and its best features and values."""
    input:
        study.describe.input,
    output:
        "results/work/describe/{job}.zip",
    log:
        "results/logs/describe/{job}.log",
    params:
        tasks=study.describe.tasks,
    group:
        study.describe.group
    resources:
        **study.describe.resources,
    conda:
        "../../environment.yml"
    script:
        "../scripts/describe.py"
