"""Split a rule file into words, and report a slip with its line and the nearest right word."""

import logging
import math
import re
from collections import deque
from collections.abc import Collection, Iterator
from typing import NamedTuple, NoReturn

from mspacbot.errors import BadInput
from mspacbot.spelling import suggest

log = logging.getLogger(__name__)

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}(?![\w-])|\w[\w-]*|:=|\(\*|[^\s;]", re.IGNORECASE)
_OPENERS = ("term", "rule", "param")
_COMMENT_HINT = " A comment begins with # and ends with its line."
_HINTS = {
    ",": " Write thousands without a comma, as 3000, and a fraction with a point, as 0.5.",
    **dict.fromkeys(("(*", "/", "%", "-", "'", '"', "!"), _COMMENT_HINT),
}
_LONGEST_NAME, _LARGEST_NUMBER = 40, 1e9


class _Token(NamedTuple):
    text: str
    line: int


class Tokens:
    """The words that are still to be read. Case does not count, and a statement may span lines."""

    def __init__(self, text: str, source: str) -> None:
        self._source, self._tokens, self.line = source, deque[_Token](), 1
        self._comments = deque[_Token]()
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text.rstrip()), 1):
            code, mark, comment = line.replace("\N{MINUS SIGN}", "-").partition("#")
            words = _TOKEN.findall(code)
            if words and code.lstrip().startswith(";"):
                self.fail(f"a line may not begin with ';'.{_COMMENT_HINT}", number)
            self._tokens.extend(_Token(word, number) for word in words)
            if mark or not code.strip():
                shown = "".join(each if each.isprintable() else " " for each in mark + comment)
                self._comments.append(_Token(shown.rstrip(), number))

    @property
    def next(self) -> str:
        """In lower case; empty at the end of the file."""
        return self._tokens[0].text.lower() if self._tokens else ""

    @property
    def next_line(self) -> float:
        return self._tokens[0].line if self._tokens else math.inf

    def comments_before(self, line: float) -> tuple[str, ...]:
        found = []
        while self._comments and self._comments[0].line < line:
            found.append(self._comments.popleft().text)
        return tuple(found)

    def fail(self, cause: str, line: int | None = None) -> NoReturn:
        raise BadInput(f"{self._source}, line {line or self.line}: {cause}")

    def warn(self, cause: str, line: int) -> None:
        log.warning("%s, line %d: %s", self._source, line, cause)

    def unexpected(self, wanted: str, words: Collection[str] = ()) -> NoReturn:
        if not self._tokens or self.next in _OPENERS:
            self.fail(f"{wanted} is missing at the end.")
        word = self._take()
        is_misplaced = word.upper() in words
        hint = " It does not belong here." if is_misplaced else _HINTS.get(word) or suggest(word, words)
        self.fail(f"expected {wanted}, but found {word!r:.60}.{hint}")

    def _take(self) -> str:
        word, self.line = self._tokens.popleft()
        return word

    def skip(self, word: str) -> bool:
        """Take the word, if it is next."""
        return self.next == word.lower() and bool(self._take())

    def options(self, *words: str) -> Iterator[str]:
        """Take each of these words that comes next, in any order. The caller reads what follows it."""
        taken = set()
        while (word := self.next.upper()) in words:
            self._take()
            if word in taken:
                self.fail(f"{word} is given twice.")
            taken.add(word)
            yield word

    def expect(self, *words: str) -> str:
        for word in words:
            if self.skip(word):
                return word
        self.unexpected(" or ".join(word if word.isalpha() else repr(word) for word in words), words)

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(_NUMBER, self.next))

    def number(self) -> float:
        if not self.is_number:
            self.unexpected("a number")
        if abs(value := float(self._take())) > _LARGEST_NUMBER:
            self.fail(f"{value:g} is too large. Keep numbers within {_LARGEST_NUMBER:,.0f}.")
        return value

    def name(self, wanted: str) -> str:
        """As it is written."""
        if not re.fullmatch(r"\w[\w-]*", self.next) or self.next in _OPENERS:
            self.unexpected(wanted)
        if len(word := self._take()) > _LONGEST_NAME:
            self.fail(f"a name may have {_LONGEST_NAME} letters at most.")
        return word
