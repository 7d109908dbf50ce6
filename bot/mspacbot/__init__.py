"""Plays Ms. Pac-Man from pixels. `Bot` turns pictures into stick positions."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mspacbot.bot import Bot
    from mspacbot.model import Phase, Stick, World

__all__ = ["Bot", "Phase", "Stick", "World"]


def __getattr__(name: str) -> object:
    # Loaded on first use: numba and OpenCV are slow to import, and `--help` needs neither.
    if name not in __all__:
        raise AttributeError(f"module 'mspacbot' has no attribute {name!r}")
    return getattr(import_module("mspacbot.bot" if name == "Bot" else "mspacbot.model"), name)
