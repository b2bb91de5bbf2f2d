rule clean:
    """Remove the work and logs that the config no longer names."""
    log:
        "results/logs/clean.log",
    params:
        keep=lambda wildcards: study.plan.files(),
    localrule: True
    script:
        "../scripts/clean.py"


rule draw:
    """Draw each resampling technique at work, before and after, and as an animation."""
    output:
        directory("results/work/draw/gallery-{digest}"),
    log:
        "results/logs/draw/gallery-{digest}.log",
    params:
        tasks=study.tasks,
    localrule: True
    script:
        "../scripts/draw.py"


rule gallery:
    """Copy those pictures to results/gallery."""
    input:
        lambda wildcards: study.inputs([study.plan.gallery.job]),
    log:
        "results/logs/gallery.log",
    params:
        target="gallery",
        sources=lambda wildcards: [(study.plan.gallery.output, "gallery")],
    localrule: True
    script:
        "../scripts/publish.py"
