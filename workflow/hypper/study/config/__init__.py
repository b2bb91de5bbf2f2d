"""A study's config, its catalogues, and the estimators that their entries build."""
