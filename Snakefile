from snakemake.utils import min_version

from hypper.study.run.session import Session

min_version("9.27")

# Snakemake merges a --configfile into this one, which would leak the quick settings into it.
if not workflow.overwrite_configfiles:

    configfile: f"{workflow.basedir}/config/config.yaml"


study = Session(config, workflow)


include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/replication.smk"
include: "workflow/rules/extras.smk"


rule all:
    default_target: True
    input:
        rules.publish.output,


onstart:
    study.lock()
    study.rest_between_jobs()


onsuccess:
    study.print_summary()


onerror:
    study.print_failures()
