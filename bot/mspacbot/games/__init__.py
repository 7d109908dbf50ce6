"""Whole games as jobs: who plays, where they run, and what their results add up to."""
