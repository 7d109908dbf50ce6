"""Check a ROM set with `mame -verifyroms`."""

import os
import subprocess
from pathlib import Path

from mspacbot.emulators.table import find_program
from mspacbot.errors import BadInput

_ROM_COMPLAINTS = ("NOT FOUND", "WRONG", "INCORRECT", "romset")


def _complaint(output: str, given: str | None) -> str | None:
    """MAME's own words about the set, if it has any, with the cure."""
    lines = [" ".join(line.split()) for line in output.splitlines() if line.strip()]
    if not (about := [line for line in lines if any(word in line for word in _ROM_COMPLAINTS)]):
        return None
    cause = f"There is no file {given}." if given else "No --rom was given."
    if given and os.path.exists(given):  # noqa: PTH110
        cause = f"{given} is not the whole set" + (", but a folder." if Path(given).is_dir() else ".")
    said = " ... ".join(dict.fromkeys((about[0], lines[-1])))
    return f'MAME says: "{said}" {cause} Give your own mspacman.zip to --rom.'


def check_rom(given: str | None, folder: Path) -> str:
    command = [find_program("mame"), "-noreadconfig", "-rompath", str(folder), "-verifyroms", "mspacman"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=folder)
    if done.returncode:
        raise BadInput(_complaint(done.stdout + done.stderr, given) or done.stderr)
    return f"MAME accepts {given}."
