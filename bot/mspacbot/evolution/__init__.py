"""Tuning an agent's parameters: optimisers, the journal of a run, and the loop that joins them."""
