from snakemake.utils import min_version

from hypper.study.cache.locations import WORKFLOW
from hypper.study.run.session import Session

min_version("9.27")

# Snakemake merges a --configfile into this one, which would leak the quick settings into it.
if not workflow.configfiles:

    configfile: WORKFLOW / "config/config.yaml"


study = Session(config, workflow)


# The digest in an output's name covers all that decides it, and finds its job in the plan.
wildcard_constraints:
    digest="[0-9a-f]{16}",
    dataset="[^/]+",


include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/extras.smk"


rule all:
    default_target: True
    input:
        rules.publish.output,


onstart:
    study.start()


onsuccess:
    study.print_summary()


onerror:
    study.print_failures()
