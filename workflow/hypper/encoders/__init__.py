"""The ways of turning a table into numbers."""
