"""Every option in a message belongs to each command that can give that message.

A command can give the strings of every function, class and constant that its `run` refers to, however
indirectly. A message that several commands share may name an option with its command: `play --private`.
"""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import mspacbot
from harness.support import run

COMMANDS = ("play", "bench", "evolve", "compare", "calibrate", "replay", "rules", "doctor")
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
QUOTED_COMMAND = re.compile(r"`(?:mspacbot )?([a-z]+) ([^`]*)`")
ONLY_WITH = {
    "--emulator": {"ConnectionSettings", "EMULATORS", "find_emulator"},
    "--discover": {"from_rules"},
    "--rom": {"find_rom", "ROM"},
    "--attach": {"advice_on_keys", "await_movement", "_choose", "window_at"},
    "--params": {"load_params"},
    "--measures": {"load_measures", "check_supplied"},
}
"""Names that a command without the option refers to, but whose messages it cannot give."""
ROOT = Path(mspacbot.__file__).parent.parent


@cache
def options_of(command):
    return set(OPTION.findall(run(command, "--help").stdout))


@cache
def definitions(module):
    """For each name in a module, its syntax tree, or the module and name from which it is imported."""
    path = ROOT.joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    if not (module.split(".")[0] == "mspacbot" and file.exists()):
        return {}
    tree, names = ast.parse(file.read_text()), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names |= {each.asname or each.name: (node.module, each.name) for each in node.names}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            parts = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            names |= {each.id: node for each in parts if isinstance(each.ctx, ast.Store)}
    return names


def messages(module, name, seen):
    found = definitions(module).get(name)
    if found is None or name in seen or (module, name) in seen:
        return
    seen.add((module, name))
    if isinstance(found, tuple):
        yield from messages(*found, seen)
        return
    skipped = {node.value for node in ast.walk(found) if isinstance(node, ast.Expr)}  # docstrings
    for node in ast.walk(found):  # an emulator's own options
        if isinstance(node, ast.keyword) and node.arg in ("arguments", "version_from"):
            skipped.update(ast.walk(node))
    for node in ast.walk(found):
        match node:
            case ast.Name(id=other):
                yield from messages(module, other, seen)
            case ast.Attribute(ast.Name(id=owner), other) if type(definitions(module).get(owner)) is tuple:
                yield from messages(".".join(definitions(module)[owner]), other, seen)
            case ast.JoinedStr(parts):
                skipped.update(parts)
                yield f"{module}.{name}", "".join(p.value if type(p) is ast.Constant else "X" for p in parts)
            case ast.Constant(str(text)) if node not in skipped:
                yield f"{module}.{name}", text


def foreign_options(command, text):
    quoted = [(other, words) for other, words in QUOTED_COMMAND.findall(text) if other in COMMANDS]
    parts = [(command, QUOTED_COMMAND.sub("", text)), *quoted]
    return {option for owner, words in parts for option in set(OPTION.findall(words)) - options_of(owner)}


@pytest.mark.parametrize("command", COMMANDS)
def test_advice_names_only_options_that_the_command_has(command):
    unused = {name for option in ONLY_WITH.keys() - options_of(command) for name in ONLY_WITH[option]}
    found = list(messages(f"mspacbot.cli.{command}", "run", unused))
    assert any(OPTION.search(text) for _, text in found)
    wrong = [(place, *foreign) for place, text in found if (foreign := foreign_options(command, text))]
    assert not wrong, "\n".join(map(str, wrong))


def test_a_foreign_option_is_noticed():
    text = "Lower --speed or --workers, or try `bench --games 2 --record x`."
    assert foreign_options("play", text) == {"--workers", "--record"}
