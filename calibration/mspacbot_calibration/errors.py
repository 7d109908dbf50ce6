class GameNotFound(Exception):
    """The screenshot holds no usable picture of the game. The message says why."""


class AnotherPort(GameNotFound):
    """The maze is the game's, but what stands around it is not, and would be misread."""
