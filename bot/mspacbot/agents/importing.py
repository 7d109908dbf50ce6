"""Import a user's agent. Only a name from the command line or from Python may lead here, never a file's."""

import ast
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import NamedTuple

from mspacbot.errors import BadInput, blame_agent
from mspacbot.spelling import suggest


class Source(NamedTuple):
    """A module's code, which any process can run, on any machine."""

    module: str
    path: str
    code: bytes

    def load(self) -> ModuleType:
        if self.module not in sys.modules:
            spec = importlib.util.spec_from_file_location(self.module, self.path)
            assert spec is not None
            module = sys.modules[self.module] = importlib.util.module_from_spec(spec)
            _SOURCES[self.module] = self
            try:
                exec(compile(self.code, self.path, "exec"), vars(module))
            except (Exception, SystemExit) as error:
                del sys.modules[self.module]
                blame_agent(error, self.path)
                raise
        return sys.modules[self.module]


_SOURCES: dict[str, Source] = {}


def source_of(agent: type) -> Source | None:
    """Return the code of a user's class, or None if it is the bot's own or cannot be imported again."""
    name = agent.__module__
    path = getattr(sys.modules.get(name), "__file__", None) or ""
    if name.partition(".")[0] in ("mspacbot", "__main__") or "<locals>" in agent.__qualname__:
        return None
    if name not in _SOURCES and path.endswith(".py") and Path(path).is_file():
        _SOURCES[name] = Source(name, path, Path(path).read_bytes())
    return _SOURCES.get(name)


def _imported_files(tree: ast.AST, folder: Path) -> Iterator[Path]:
    """Yield the files in or under `folder` that `tree` imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            up = [".."] * (getattr(node, "level", 0) - 1)
            for alias in node.names:
                parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
                for count in range(1, len(parts) + 1):
                    module = folder.joinpath(*up, *parts[:count])
                    yield from filter(os.path.isfile, (module.with_suffix(".py"), module / "__init__.py"))


def code_checksum(source: Source) -> str:
    """Return a checksum of a user's file and its imports beside it, ignoring comments and layout."""
    top = Path(source.path).parents[source.module.count(".")]
    files, digest = [Path(source.path).resolve()], hashlib.sha256()
    for path in files:  # the list grows as imports are found
        with suppress(SyntaxError):  # Such a file is never really imported.
            tree = ast.parse(path.read_bytes())
            digest.update(ast.unparse(tree).encode())
            found = {each.resolve() for place in (path.parent, top) for each in _imported_files(tree, place)}
            files += sorted(found - set(files))
    return digest.hexdigest()[:16]


def _search_too(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # It comes last, so that a user's random.py hides nothing.


def source_in(given: str, what: str) -> Source:
    """Read a Python file, which a message calls `what`. Its code does not run until it is loaded."""
    path = Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111  pathlib's may raise
    try:
        code = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {what} {given}: {error.strerror}. Check the path.") from error
    _search_too(path.parent)  # The file may import others beside it.
    digest = hashlib.sha256(os.fsencode(path) + code).hexdigest()[:12]
    return Source(f"agent_{digest}", str(path), code)


def _import_module(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise BadInput(f"{name!r} is neither a module nor a file that ends in .py. Give FILE.py:CLASS.")
    _search_too(Path.cwd())
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise BadInput(f"There is no module {name}. Install it, or give FILE.py:CLASS.") from error
        blame_agent(error, name)
        raise


def class_in(module: ModuleType, class_name: str, name: str) -> type:
    found: object = module
    for part in class_name.split("."):
        found = getattr(found, part, None)
    if not isinstance(found, type):
        hint = suggest(class_name, (key for key, value in vars(module).items() if isinstance(value, type)))
        raise BadInput(f"{name.rpartition(':')[0]} has no class {class_name!r}.{hint}")
    return found


def import_class(name: str) -> type:
    """Import the class that FILE.py:CLASS or MODULE:CLASS names."""
    place, _, class_name = name.rpartition(":")
    module = source_in(place, "the agent's file").load() if place.endswith(".py") else _import_module(place)
    return class_in(module, class_name, name)


def same_agent(first: str, second: str) -> bool:
    """Whether two names mean one agent, from whichever folder, and whether as a file or as a module."""

    def essence(name: str) -> tuple[str, str]:
        place, _, class_name = name.rpartition(":")
        return PureWindowsPath(place).name.removesuffix(".py").rpartition(".")[2], class_name

    (place, class_name), (other_place, other_class) = essence(first), essence(second)
    in_a_script = "__main__" in (place, other_place) and all((place, other_place))
    return class_name == other_class and (place == other_place or in_a_script)
