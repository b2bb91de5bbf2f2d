"""A study's saved model, and reading any saved model back."""
