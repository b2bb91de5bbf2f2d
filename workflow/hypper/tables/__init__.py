"""Reading and typing users' files, and fetching the catalogue's."""
