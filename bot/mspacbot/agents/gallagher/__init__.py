"""Gallagher and Ryan (2003): two states, and a table of probabilities for each kind of turn."""
