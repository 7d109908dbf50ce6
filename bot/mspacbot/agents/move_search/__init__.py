"""The search that steps copies of the game's state, one held key after another. See docs/agents.md."""
