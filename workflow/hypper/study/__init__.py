"""The study: its config, its plan, and the work of each stage."""
