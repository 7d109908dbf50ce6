"""Measures that a user has written in Python. Only the command line or Python may name them, never a file."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mspacbot.agents.importing import Source, source_in
from mspacbot.agents.situation import Situation
from mspacbot.errors import BadInput, not_trusted
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.maze.measures import FAR, MEASURES
from mspacbot.model import Stick
from mspacbot.spelling import suggest

Measuring = Callable[[Situation, Stick], float]


@dataclass(frozen=True)
class OwnMeasures:
    name: str
    """The file as it was given, and as recordings and runs name it."""
    code: Source | Mapping[str, Callable[..., Any]]
    """The measures, or the source of their file, which can be sent to workers."""

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        """The public functions and classes, by their names in lower case."""
        found = self.code
        if isinstance(found, Source):
            module = found.load()
            # What the file imports counts too, unless it has the name of a built-in measure.
            found = {
                name: each
                for name, each in vars(module).items()
                if name.lower() not in MEASURES or getattr(each, "__module__", None) == module.__name__
            }
        return {name.lower(): each for name, each in found.items() if callable(each) and name[:1] != "_"}

    def start(self, name: str) -> Measuring:
        """Return the measure for one game. A class is built anew, and so has no memory of other games."""
        found = self.functions[name]
        function = found() if isinstance(found, type) else found

        def measure(situation: Situation, way: Stick) -> float:
            value = function(situation, way)
            if not hasattr(value, "__float__") or math.isnan(value):
                raise TypeError(f"The measure {name} returned {value!r:.60}; it must return a number.")
            return math.copysign(FAR, value) if math.isinf(value) else float(value)

        return measure


MeasuresSource = str | os.PathLike[str] | Mapping[str, Callable[..., Any]] | OwnMeasures | None


def load_measures(given: MeasuresSource) -> OwnMeasures | None:
    """Load measures from a Python file, which is run, or from a mapping of names to functions and classes."""
    if given is None or isinstance(given, OwnMeasures):
        return given
    if isinstance(given, Mapping):
        return OwnMeasures("measures=", dict(given))
    if not isinstance(given, str | os.PathLike) or not os.fspath(given).lower().endswith(".py"):
        raise BadInput(f"--measures is {given!r:.80}. Give a Python file, whose name ends in .py.")
    source = source_in(os.fspath(given), "the file of measures")
    source.load()
    return OwnMeasures(os.fspath(given), source)


def check_supplied(rules: RuleBase, measures: OwnMeasures | None, agent: str) -> None:
    """Refuse to play a rule base that reads a measure which is neither built in nor supplied."""
    functions = measures.functions if measures else {}
    if measures and (twins := [name for name in rules.measures if name in MEASURES and name in functions]):
        raise BadInput(
            f"{measures.name} defines {twins[0]}, which is a built-in measure. Give yours another name."
        )
    if missing := [rules.shown(name) for name in rules.own_measures if name not in functions]:
        hint = suggest(missing[0], [*MEASURES, *functions], closeness=0.8) * (len(missing) == 1)
        cure = f"in {measures.name}" if measures else "in a Python file, and give --measures FILE.py"
        raise BadInput(
            f"{agent} reads inputs that are not measures: {', '.join(missing[:100])}.{hint} Use those that "
            f"`mspacbot rules --measures` lists, or write each as `def {missing[0]}(situation, way)` {cure}."
        )


def refuse_unnamed(stored: str | None, given: object, file: Path) -> None:
    """Refuse a recording or run that needs a file of measures, unless the user has named one too."""
    if stored and not given:
        raise not_trusted(f"{file} was played with a file of measures", "--measures", stored)
