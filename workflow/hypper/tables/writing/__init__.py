"""Writing tables, and users' rows as they were given."""
