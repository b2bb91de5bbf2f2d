"""Resampling and feature selection for tables with a rare outcome and categorical columns."""

import lazy_loader

# Names load on first use, from the list in __init__.pyi: a job imports only what it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
