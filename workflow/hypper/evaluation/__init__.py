"""Splits, tuning, metrics and thresholds: pure functions, with no paths or tasks."""
