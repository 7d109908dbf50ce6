"""Measures for ambush.rules: mspacbot play --agent ambush.rules --measures ambush.py"""


def crowd(situation, way):
    """How many dangerous ghosts are within 60 steps of her."""
    return sum(situation.steps(ghost) < 60 for ghost in situation.world.ghosts if ghost.dangerous)
