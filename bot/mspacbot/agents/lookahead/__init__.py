"""Fuzzy rules whose inputs come from searching ahead. docs/lookahead.md explains them."""
