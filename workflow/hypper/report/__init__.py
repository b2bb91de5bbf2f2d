"""Tables, figures and the HTML page, from score tables."""
