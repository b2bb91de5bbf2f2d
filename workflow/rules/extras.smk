from hypper.study.plan.fingerprint import code_digest


rule clean:
    """Remove the work and logs that the config no longer names."""
    log:
        "results/logs/clean.log",
    params:
        keep=lambda wildcards: study.named_files(),
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/clean.py"


rule gallery:
    """Draw each resampling technique at work, before and after, and as an animation."""
    output:
        directory("results/gallery"),
    log:
        "results/logs/gallery.log",
    params:
        code=lambda wildcards: code_digest("hypper.plot.gallery:draw_gallery"),
    localrule: True
    conda:
        "../../environment.yml"
    script:
        "../scripts/gallery.py"
