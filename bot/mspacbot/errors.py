"""Errors whose message is written for the user: a cause and a cure."""


class BadInput(ValueError):
    """An argument or a file is wrong. Exit status 2."""


class Fault(RuntimeError):
    """The game or the computer failed. Exit status 1."""


class GameLost(Fault):
    """A game that was running has gone. Launching it again may help."""
