"""Help with a name that was misspelt."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggest(given: str, names: Iterable[str], closeness: float = 0.6) -> str:
    """A question that offers the nearest of `names`, with a space before it, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in names}
    close = get_close_matches(given[:100].casefold(), by_folded, n=1, cutoff=closeness)
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""
