"""Tuning an agent's parameters: the optimisers, a run's files, and the loop that joins them to games."""
