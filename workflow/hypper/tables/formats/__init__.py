"""Files of every supported format, read into one grid of text."""
