"""Read a rule base from a text or a file, in whichever of the two languages it is written."""

import json
import re
from functools import lru_cache
from pathlib import Path

from mspacbot.errors import BadInput
from mspacbot.fuzzy.reading.fcl_file import is_fcl, parse_fcl
from mspacbot.fuzzy.reading.rule_file import parse_rule_file
from mspacbot.fuzzy.rules import RuleBase

MOST_BYTES = 1_000_000
_LONGEST_NUMBER = -1.2345678901234567e-100


def _refuse_other_formats(text: str, source: str) -> None:
    """Refuse fuzzylite's FLL and MATLAB's FIS, which are known by their first words."""
    if found := re.match(r"(?:\s*[#%].*\n)*\s*(?:(Engine|InputVariable):|\[System\])", text[:10_000]):
        kind = "fll" if found[1] else "fis"
        raise BadInput(
            f"{source} is in the format {kind.upper()}, and mspacbot reads FCL. "
            "The program fuzzylite converts it: "
            f"fuzzylite -i FILE.{kind} -if {kind} -o FILE.fcl -of fcl -decimals 9"
        )


@lru_cache(maxsize=256)
def parse_rules(text: str, source: str = "the rules") -> RuleBase:
    """Return the rule base in `text`. A mistake raises `BadInput`, which names `source` and the line."""
    if len(text) > MOST_BYTES:
        raise BadInput(f"{source} is over {MOST_BYTES:,} bytes, too large for a rule file.")
    _refuse_other_formats(text, source)
    in_fcl = is_fcl(text) or (source.lower().endswith(".fcl") and not re.match(r"VERSION \d", text))
    base = parse_fcl(text, source) if in_fcl else parse_rule_file(text, source)
    # Runs and recordings store the printed form, with any values, and must be able to read it again.
    if len(str(base.with_values(dict.fromkeys(base.values, _LONGEST_NUMBER))).encode()) > MOST_BYTES:
        raise BadInput(f"{source} may be over {MOST_BYTES:,} bytes once it is printed in full. Shorten it.")
    return base


def read_rules(path: Path) -> RuleBase:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the rule file {path}: {error.strerror}. Check the path.") from error
    if len(raw) > MOST_BYTES:
        raise BadInput(f"{path} is over {MOST_BYTES:,} bytes, too large for a rule file.")
    return parse_rules(raw.decode(json.detect_encoding(raw), errors="replace"), str(path))
