# Snakemake applies this profile to every run, on top of any --profile: keep resources out of it.

# The Snakefile takes a lock of its own, which the system frees after a kill -9.
nolock: true
rerun-incomplete: true
keep-going: true
# Digests in the paths decide what runs, so a job's recorded code and params need not.
rerun-triggers: [mtime]
scheduler: greedy
quiet: [reason, host]
