class GameNotFound(Exception):
    """The screenshot holds no usable picture of the game. The message says why."""


class AnotherPort(GameNotFound):
    """The maze is the game's, but what stands around it is not, and would be misread."""


class BadFile(ValueError):
    """A file cannot be read as what it should be. The message names the file and the cause."""


class WriteFailed(RuntimeError):
    """A disk is full or has failed. The message names the path and the cure."""
