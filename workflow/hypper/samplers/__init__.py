"""Samplers that behave like imbalanced-learn's and take mixed tables."""
