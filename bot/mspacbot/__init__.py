"""Plays Ms. Pac-Man from pixels. `Bot` turns pictures into stick positions."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mspacbot.agents.fuzzy import Membership, Ramp, Votes
    from mspacbot.agents.handa import Handa
    from mspacbot.agents.kinds import Agent
    from mspacbot.agents.parameters import Parameter
    from mspacbot.agents.situation import Situation
    from mspacbot.bot import Bot
    from mspacbot.evaluation import evaluate
    from mspacbot.model import Phase, Stick, World

__all__ = [
    "Agent",
    "Bot",
    "Handa",
    "Membership",
    "Parameter",
    "Phase",
    "Ramp",
    "Situation",
    "Stick",
    "Votes",
    "World",
    "evaluate",
]
_MODULES = {
    "agents.fuzzy": ("Membership", "Ramp", "Votes"),
    "agents.handa": ("Handa",),
    "agents.kinds": ("Agent",),
    "agents.parameters": ("Parameter",),
    "agents.situation": ("Situation",),
    "bot": ("Bot",),
    "evaluation": ("evaluate",),
    "model": ("Phase", "Stick", "World"),
}


def __getattr__(name: str) -> object:
    # Loaded on first use: numba and OpenCV are slow to import, and `--help` needs neither.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"mspacbot.{module}"), name)
    raise AttributeError(f"module 'mspacbot' has no attribute {name!r}")
