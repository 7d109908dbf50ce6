"""Print tables for people and JSON lines for programs, apart from whatever an agent prints."""

import errno
import os
import sys

import msgspec
from rich.console import Console, RenderableType

from mspacbot.errors import writing_output


class Terminal(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))  # rich would exit by itself


def say(content: RenderableType) -> None:
    if isinstance(content, str):
        content = "\n".join(map(printable, content.split("\n")))
    with writing_output():
        terminal = Terminal(file=sys.__stdout__, markup=False, highlight=False, emoji=False, soft_wrap=True)
        terminal.print(content)


def print_text(text: str) -> None:
    """Print in UTF-8 whatever the locale, since the text is meant to be saved as a file."""
    assert sys.__stdout__ is not None
    with writing_output():
        sys.__stdout__.buffer.write(text.encode())
        sys.__stdout__.flush()


def print_json(content: object) -> None:
    with writing_output():
        print(msgspec.json.encode(content).decode(), file=sys.__stdout__, flush=True)


def printable(text: str) -> str:
    """Escape the control characters that a title or path may hold, since a terminal would obey them."""
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text)
