"""From a config to tasks and jobs, with their digests and expected costs."""
