"""The caller's tables as plain pandas and back, and new rows in the types that training had."""
