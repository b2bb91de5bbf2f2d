"""Deciding what a column holds, and converting its text to values."""
