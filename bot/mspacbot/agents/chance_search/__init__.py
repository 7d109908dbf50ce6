"""The search of `lookahead` on the Atari, whose ghosts turn by chance. docs/agents.md describes it.

It walks her along many routes, 6 frames (a tick) at a time. Each route carries its own hypotheses, which are
the places where the ghosts may be, each with its chance.
"""
