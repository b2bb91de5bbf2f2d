"""Tests and intervals, from score tables only."""
