"""Standard output: tables for people, JSON lines for programs."""

import sys

import msgspec
from rich.console import Console, RenderableType

from mspacbot.errors import OutputFailed

_renderer = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def _write(text: str) -> None:
    """Past any redirection, which is for what an agent prints."""
    try:
        print(text, end="", file=sys.__stdout__, flush=True)
    except OSError as error:
        raise OutputFailed(error) from error


def say(content: RenderableType) -> None:
    with _renderer.capture() as rendered:
        _renderer.print(content)
    _write(rendered.get())


def print_json(content: object) -> None:
    _write(msgspec.json.encode(content).decode() + "\n")
