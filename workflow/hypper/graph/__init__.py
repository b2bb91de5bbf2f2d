"""The hypergraph of a table: encoding, walks and cuts."""
