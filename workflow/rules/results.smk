rule aggregate:
    """Join the scores, test the differences and write the tables."""
    input:
        scores=study.output_of("score"),
        facts=study.output_of("describe"),
    output:
        report(
            directory("results/work/aggregate/study-{digest}"),
            patterns=["{name}.csv"],
            category="Tables",
            labels={"table": "{name}"},
        ),
    log:
        "results/logs/aggregate/study-{digest}.log",
    params:
        tasks=study.tasks,
    localrule: True
    script:
        "../scripts/aggregate.py"


rule plot:
    """Draw the figures of one dataset, or those across datasets."""
    input:
        tables=study.output_of("aggregate"),
    output:
        report(
            directory("results/work/plot/{subject}-{digest}"),
            patterns=["{name}.svg"],
            category="Figures",
            subcategory="{subject}",
            labels={"figure": "{name}"},
        ),
    log:
        "results/logs/plot/{subject}-{digest}.log",
    params:
        tasks=study.tasks,
    localrule: True
    script:
        "../scripts/plot.py"


rule report:
    """Write the page."""
    input:
        tables=study.output_of("aggregate"),
        figures=study.output_of("plot"),
        models=study.output_of("refit"),
    output:
        report(
            directory("results/work/report/study-{digest}"),
            patterns=["{name}.html"],
            category="Report",
            labels={"page": "{name}"},
        ),
    log:
        "results/logs/report/study-{digest}.log",
    params:
        tasks=study.tasks,
    localrule: True
    script:
        "../scripts/report.py"


rule publish:
    """Copy this config's results to their fixed names: these, tables/, figures/ and model/."""
    input:
        study.final_outputs,
    output:
        # Without update(), Snakemake would delete a copy that the user has edited.
        update("results/scores.csv"),
        update("results/summary.csv"),
        update("results/report.html"),
    log:
        "results/logs/publish.log",
    params:
        target="study",
        sources=study.plan.sources(),
        origin=study.origin,
    localrule: True
    script:
        "../scripts/publish.py"
