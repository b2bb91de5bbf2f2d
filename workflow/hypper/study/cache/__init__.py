"""The files under `results/work/`, and the tasks that write them."""
