"""The former place of `write_table`."""

from hypper.tables.writing.writer import write_table

__all__ = ["write_table"]
