"""Parse a text with Lark, keep its comments, and report a mistake with its line and a suggestion."""

import logging
import math
import re
from collections import deque
from functools import cache
from pathlib import Path
from typing import NamedTuple, NoReturn

from lark import Lark, Token, Tree, UnexpectedInput

from mspacbot.errors import BadInput
from mspacbot.fuzzy.operators import HEDGES
from mspacbot.spelling import suggest

MOST_STATEMENTS = 10_000
_DEEPEST_BRACKETS, _MOST_WORDS = 32, 2000  # These limit one statement.

NUMBER = r"[-+]?(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_WORD = re.compile(rf"{NUMBER}(?![\w-])|\w[\w-]*|:=|\(\*|\S", re.IGNORECASE)
_NAMES = {
    "MEASURE_NAME": "a measure",
    "OUTPUT_NAME": "a conclusion",
    "TERM_NAME": "a term's name",
    "RULE_NAME": "the rule's name",
    "PARAM_NAME": "a PARAM's name",
    "BLOCK_NAME": "the block's name",
    "METHOD_NAME": "a method such as COG",
    "NORM": "a norm such as MIN",
    "SHAPE": "a shape such as GAUSS",
    "TYPE": "REAL",
}
"""The terminals that match any name, each with what a message calls it."""
_OTHERS = {"NUMBER": "a number", "CONSTANT": "a number", "VARIABLE": "a measure", "_RANGE_IS": "RANGE"}
_OTHERS |= {"_BECOMES": "':='", "_COLON": "':'", "_COMMA": "','", "_DOTS": "'..'"}
_OTHERS |= {"_OPEN": "'('", "_CLOSE": "')'"}
_OPENERS = {"_TERM", "_RULE", "_PARAM", "_MEASURE", "_OUTPUT", "_COLON", "OPERATOR"}

log = logging.getLogger(__name__)


class Language(NamedTuple):
    grammar: str
    """The name of the grammar's file."""
    comment: str
    """A pattern whose last group that matches is a comment's text."""
    comment_hint: str
    reserved: str
    """A pattern for the words that cannot be names."""
    number: str = NUMBER
    longest_name: int = 40


class _Grammar(NamedTuple):
    parser: Lark
    keywords: dict[str, str]
    """Each keyword, by the name of its terminal."""


@cache
def _grammar(language: Language) -> _Grammar:
    """Build the parser. A terminal that the grammar leaves undefined is a name, a number or a keyword."""
    text = "\n".join(Path(__file__).with_name(name).read_text() for name in (language.grammar, "common.lark"))
    bare = re.sub(r"^(//|[A-Z_]+(\.\d)?:).*", "", text, flags=re.MULTILINE)
    defined = re.findall(r"^([A-Z_]+)(?:\.\d)?:", text, re.MULTILINE)
    keywords, lines = {}, [text, rf"NUMBER.2: /({language.number})(?![\w-])/i"]
    for name in sorted(set(re.findall(r"\b[A-Z_]{2,}\b", bare)) - {*defined, "NUMBER"}):
        if name in _NAMES:
            rest = r"[\w.-]*" if name == "BLOCK_NAME" else r"[\w-]*"
            lines.append(rf"{name}: /(?!({language.reserved})(?![\w-]))\w{rest}/i")
        else:
            keywords[name] = name.removeprefix("_")
            lines.append(rf"{name}.2: /{keywords[name]}(?![\w-])/i")
    return _Grammar(Lark("\n".join(lines), parser="lalr", propagate_positions=True), keywords)


def _listed(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


class Text:
    """A file that is being read. Case does not count, and a statement may span lines."""

    def __init__(self, text: str, source: str, language: Language) -> None:
        self.source, self._language, self._comments = source, language, deque[tuple[int, str]]()
        self._lines = re.sub(r"\r\n?", "\n", text.rstrip()).replace("\N{MINUS SIGN}", "-")
        line, position = 1, 0

        def take(comment: re.Match[str]) -> str:
            nonlocal line, position
            line, position = line + self._lines.count("\n", position, comment.start()), comment.start()
            for number, each in enumerate(
                comment[comment.lastindex].split("\n") if comment.lastindex else ()
            ):
                shown = "".join(mark if mark.isprintable() else " " for mark in each).rstrip()
                self._comments.append((line + number, f"#{shown}" if comment[0].strip() else ""))
            return " " + "\n" * comment[0].count("\n")

        self.code = re.sub(language.comment, take, self._lines, flags=re.MULTILINE)
        """The text without its comments, on the same lines."""

    def comments_before(self, line: float = math.inf) -> tuple[str, ...]:
        """Take the comments that have not been taken yet, each as a line that begins with #."""
        found = []
        while self._comments and self._comments[0][0] < line:
            found.append(self._comments.popleft()[1])
        return tuple(found)

    def fail(self, cause: str, where: int | Token | Tree[Token]) -> NoReturn:
        place = where.meta if isinstance(where, Tree) else where
        line = place if isinstance(place, int) else place.line
        raise BadInput(f"{self.source}, line {line}: {cause}")

    def warn(self, cause: str, line: int) -> None:
        log.warning("%s, line %d: %s", self.source, line, cause)

    def parse(self) -> Tree[Token]:
        """Return the parse tree.

        The limits are checked word by word, so that a huge file is refused early.
        """
        if len(re.findall(r"(?i)(?<![\w-])(?:term|rule|param|measure)\s", self.code)) > MOST_STATEMENTS:
            raise BadInput(
                f"{self.source} is too long. A file may have {MOST_STATEMENTS:,} statements at most."
            )
        parsing = _grammar(self._language).parser.parse_interactive(self.code)
        last, depth, words = Token("", "", line=1), 0, 0
        try:
            for token in parsing.iter_parse():
                last, depth = token, depth + (token.type == "_OPEN") - (token.type == "_CLOSE")
                words = 0 if token.type in _OPENERS else words + 1
                if depth > _DEEPEST_BRACKETS:
                    self.fail(f"brackets may be {_DEEPEST_BRACKETS} deep at most.", token)
                if words > _MOST_WORDS:
                    self.fail(f"a statement may have {_MOST_WORDS:,} words and marks at most.", token)
                if token.type in _NAMES and len(token) > self._language.longest_name:
                    self.fail(f"a name may have {self._language.longest_name} letters at most.", token)
            tree: Tree[Token] = parsing.feed_eof(last)
        except UnexpectedInput as error:
            at_end = getattr(error, "token", last).type == "$END"
            found = None if at_end else _WORD.match(self.code, error.pos_in_stream or 0)
            self._explain(found[0] if found else "", error.line, last, parsing.accepts())
        return tree

    def _explain(self, word: str, line: int, last: Token, accepted: set[str]) -> NoReturn:
        keywords = _grammar(self._language).keywords
        words = sorted(keywords[name] for name in accepted & keywords.keys())
        kinds = sorted({(_OTHERS | _NAMES).get(name, "") for name in accepted} - {""}, key=str.lower)
        if last.type == "SHAPE":
            wanted = "a number"
        elif openers := [each for each in ("TERM", "RULE", "PARAM") if each in words]:
            wanted = _listed([*openers, *(each for each in words if each.startswith("END_"))])
        else:
            wanted = _listed(
                [*kinds, *(each for each in words if each not in ("NOT", "FUNCTION"))] or ["more"]
            )
        if not word or re.fullmatch(self._language.reserved, word, re.IGNORECASE):
            ends = [each for each in words if each.startswith("END_")]
            self.fail(f"{_listed(ends) if ends else wanted} is missing at the end.", last.line or 1)
        may_be_hedge = last.type == "TERM_NAME" and not suggest(word, words)
        if may_be_hedge and (hint := suggest(last, map(str.upper, HEDGES))):
            self.fail(f"there is no hedge {last.value!r}.{hint}", last)
        if word.lower() in ("and", "or") and "RULE" in words:
            hint = " Put conditions before THEN, or add another rule."
        elif word.upper() in keywords.values():
            hint = " It does not belong here."
        elif word == "," or (last.type == "_COMMA" and word[0].isdigit()):
            hint = " Write thousands without a comma, as 3000, and a fraction with a point, as 0.5."
            word = ","
        elif word in ("(*", "/", "%", "-", "'", '"', "!", "#"):
            hint = self._language.comment_hint
        else:
            hint = suggest(word, words)
        self.fail(f"expected {wanted}, but found {word!r:.60}.{hint}", line)
