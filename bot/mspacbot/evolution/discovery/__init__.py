"""`evolve --discover`: evolve the rules themselves, and leave them fit to read."""
