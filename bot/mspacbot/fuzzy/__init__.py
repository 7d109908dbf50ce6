"""Stage 4: fuzzy rules vote for the open ways, and the way with the greatest sum wins."""
