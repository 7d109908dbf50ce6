"""Have MAME say which machine a ROM set is, and what is wrong with it."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from mspacbot.editions.arcade.rom import CLONES, PARENT, ROM, Clone
from mspacbot.emulators.table import find_program
from mspacbot.errors import BadInput
from mspacbot.files.writing import writing_to

_FINDING = re.compile(r"^\w+ *: (\S+) \(\d+ bytes\) - (NOT FOUND|INCORRECT)", re.MULTILINE)


class RomSet(NamedTuple):
    clone: Clone | None
    missing: tuple[str, ...]
    wrong: tuple[str, ...]
    """Files with a wrong checksum or length, which MAME runs all the same."""

    @property
    def verdict(self) -> str:
        fault = f", but these files have wrong checksums: {', '.join(self.wrong)}" if self.wrong else ""
        return f"MAME runs it as {self.clone or PARENT}{fault}."


def clone_by_name(given: str) -> Clone | None:
    return next((clone for clone in CLONES if clone == Path(given).stem.lower()), None)


def _verify(given: str, clone: Clone | None) -> RomSet | None:
    """Have MAME check the files as that clone. Return None if none of them belongs to it."""
    with tempfile.TemporaryDirectory() as folder:
        with writing_to(Path(folder)):
            ROM.place(given, Path(folder), clone)
        command = [find_program("mame"), "-noreadconfig", "-rompath", ".", "-verifyroms", clone or PARENT]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=folder)
    findings = _FINDING.findall(done.stdout)
    if done.returncode and not findings:
        return None
    missing = tuple(name for name, finding in findings if finding == "NOT FOUND")
    return RomSet(clone, missing, wrong=tuple(name for name, _ in findings if name not in missing))


def identify(given: str) -> RomSet:
    """Return the clone that the file is named for, or else the first whose files it holds."""
    partial, named = [], clone_by_name(given)
    for clone in (named,) if named else (None, *CLONES):
        if found := _verify(given, clone):
            if not found.missing:
                return found
            partial.append(found)
    if not partial:
        raise BadInput(f"MAME finds no file of {named or PARENT} in {given}. Give your own {PARENT}.zip.")
    nearest = min(partial, key=lambda each: len(each.missing))
    raise BadInput(
        f"{given} is not the whole set {nearest.clone or PARENT}: it lacks {', '.join(nearest.missing)}."
        + f" A split set needs {PARENT}.zip beside it." * bool(named)
    )
