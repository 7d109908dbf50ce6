"""Read a rule file. docs/rules.md describes the language."""

import re
from dataclasses import replace

from lark import Token

from mspacbot.fuzzy.reading.checks import SEARCH_TERMS, check
from mspacbot.fuzzy.reading.statements import Node, Reader
from mspacbot.fuzzy.reading.syntax import Language, Text
from mspacbot.fuzzy.rules import VERSION, WAY_SUM, Input, Output, RuleBase
from mspacbot.fuzzy.terms import Statement, Term
from mspacbot.maze.measures import MEASURES
from mspacbot.spelling import suggest

_LANGUAGE = Language(
    "rules.lark",
    comment=r"#(.*)|^[^\S\n]*()$",  # A blank line is kept as an empty comment.
    comment_hint=" A comment begins with # and ends with its line.",
    reserved="term|rule|param",
)


class _RuleFileReader(Reader):
    def __init__(self, text: Text, nodes: list[Node]) -> None:
        super().__init__(text)
        self.inputs = [each.children[0].lower() for each in nodes if each.data == "input"]
        outputs = (each.children[0].lower() for each in nodes if each.data == "output")
        self._known = {*MEASURES, *self.inputs, *outputs, WAY_SUM.name}

    def variable(self, name: Token) -> str:
        if name.lower() not in self._known:
            self.fail(
                f"there is no measure {name.lower()!r}.{suggest(name, self._known)} "
                "`mspacbot rules --measures` lists them. "
                f"One of your own needs the line: MEASURE {name.lower()}",
                name,
            )
        return name.lower()

    def statement(self, node: Node) -> Statement:
        name, *rest = node.children
        if node.data == "term":
            if len(rest) == 1:
                self.fail(
                    "a term needs a measure and a name, as in: TERM ghost IS close := (8, 1) (30, 0)", name
                )
            return self.term(self.variable(name), *rest)
        if node.data == "input":
            return Input(name=name.lower(), bounds=self.bounds(rest[0] if rest else None))
        if node.data == "output":
            return self.output(Output(name=name.lower()), self.options(rest))
        if node.data == "rule":
            return self.rule(node)
        return self.param(node) if node.data == "param" else self.operator(node)


def _with_search_terms_marked(base: RuleBase) -> RuleBase:
    """Migrate a file of version 1, which has no FOR SEARCH and gives the search four terms by name."""
    marked = [
        replace(each, for_search=True)
        if isinstance(each, Term)
        and SEARCH_TERMS.get(each.measure) == each.name
        and each.measure not in base.search_terms
        else each
        for each in base.statements
    ]
    return replace(base, statements=tuple(marked))


def parse_rule_file(content: str, source: str) -> RuleBase:
    text = Text(content, source, _LANGUAGE)
    if found := re.search(r"^[^\S\n]*;[;\t ]*[^\s;]", text.code, re.MULTILINE):
        line = text.code.count("\n", 0, found.start()) + 1
        text.fail(f"a line may not begin with ';'.{_LANGUAGE.comment_hint}", line)
    # The version is read first, because a later one may have words that this grammar lacks.
    found = re.match(r"\s*version\s+([-+]?[0-9]+\.?[0-9]*)", text.code, re.IGNORECASE)
    if (version := float(found[1]) if found else VERSION) not in range(1, VERSION + 1):
        line = text.code.count("\n", 0, found.end() if found else 0) + 1
        text.fail(
            f"this mspacbot reads rule files up to version {VERSION}, not {version:g}. Upgrade it.", line
        )
    nodes: list[Node] = text.parse().children
    nodes = [each for each in nodes if each.data != "version"]
    reader = _RuleFileReader(text, nodes)
    statements = [
        reader.commented(reader.statement(each), each.meta.line, each.meta.end_line) for each in nodes
    ]
    base = RuleBase(tuple(statements), text.comments_before(), int(version))
    if version == 1 and base.searches:
        base = _with_search_terms_marked(base)
    check(base, text, [each.meta.line for each in nodes])
    return base
