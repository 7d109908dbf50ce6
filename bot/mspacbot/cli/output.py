"""Standard output: tables for people, JSON lines for programs."""

import msgspec
from rich.console import Console

terminal = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(content: object) -> None:
    print(msgspec.json.encode(content).decode(), flush=True)
