"""The search of `lookahead` in the arcade game. It steps the game's model. docs/agents.md describes it.

`agent` starts a search, `beam` chooses which routes go on, `moves` plays one move of a route and has the
rules vote on it, and `measuring` works out the measures that those rules read.
"""
