"""Running a plan through Snakemake."""
