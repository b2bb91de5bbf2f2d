"""Feature selectors that behave like scikit-learn's and take mixed tables."""
