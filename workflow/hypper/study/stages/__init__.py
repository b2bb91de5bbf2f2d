"""The work of each rule: read cached inputs, call the library, cache the output."""
