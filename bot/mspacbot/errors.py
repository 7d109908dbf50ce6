"""Errors whose message is written for the user: a cause and a cure."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from shlex import quote

_BLAME = "The bot was stopped by the agent"


class BadInput(ValueError):
    """An argument or a file is wrong. Exit status 2."""


def not_trusted(cause: str, option: str, value: str) -> BadInput:
    """Return the error for a stored file that names code which the command line does not name."""
    cure = f"If you trust it, add {option} {quote(value[:500])}"
    return BadInput(f"{cause}, whose code runs only if you name it too. {cure}")


class Fault(RuntimeError):
    """The game or the computer failed. Exit status 1."""


class GameLost(Fault):
    """A game that was running has gone. Launching it again may help."""


class OutputFailed(Exception):
    """Standard output cannot be written to."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(
            f"Cannot write to standard output: {cause.strerror}. Make room, or send it elsewhere."
        )
        self.reader_left = isinstance(cause, BrokenPipeError)


@contextmanager
def writing_output() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputFailed(error) from error


class AgentFailed(RuntimeError):
    """An agent raised in another process. The message is its traceback."""


def blame_agent(error: BaseException, agent: str) -> None:
    """Mark an error as the agent's, so that it is shown whole whatever its class."""
    error.add_note(f"{_BLAME} {agent}.")


def agent_traceback(error: BaseException) -> str | None:
    """Return the traceback to show, if an agent raised this error."""
    if isinstance(error, AgentFailed):
        return str(error)
    if any(note.startswith(_BLAME) for note in getattr(error, "__notes__", ())):
        return "".join(traceback.format_exception(error))
    return None


class WriteFailed(RuntimeError):
    """A disk is full or has failed. The message names the path and the cure. Exit status 1."""
