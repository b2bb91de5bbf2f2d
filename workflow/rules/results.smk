rule aggregate:
    """Join the scores, test the differences and write the tables."""
    input:
        study.aggregate.input,
    output:
        directory("results/work/aggregate/{job}"),
    log:
        "results/logs/aggregate/{job}.log",
    params:
        tasks=study.aggregate.tasks,
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/aggregate.py"


rule plot:
    """Draw the figures of one dataset, or those across datasets."""
    input:
        study.plot.input,
    output:
        directory("results/work/plot/{job}"),
    log:
        "results/logs/plot/{job}.log",
    params:
        tasks=study.plot.tasks,
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/plot.py"


rule report:
    """Write the page."""
    input:
        study.report.input,
    output:
        "results/work/report/{job}.html",
    log:
        "results/logs/report/{job}.log",
    params:
        tasks=study.report.tasks,
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/report.py"


rule publish:
    """Copy this config's results to their fixed names. Every run does so."""
    input:
        study.final_outputs,
    output:
        "results/scores.csv",
        "results/summary.csv",
        "results/report.html",
        touch("results/work/published"),
    log:
        "results/logs/publish.log",
    params:
        sources=study.sources(),
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/publish.py"
