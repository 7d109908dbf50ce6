"""Fuzzy rules whose inputs come from searching ahead. docs/agents.md explains them."""
