"""Exact nearest neighbours on mixed columns: the metric space, a screen, and the search."""
