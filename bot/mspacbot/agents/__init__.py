"""The agents: those that come with the bot, by name, and a user's, from a rule file or a class."""

from pathlib import Path

from mspacbot.agents.chance_search.presets import UNTUNED
from mspacbot.agents.gallagher.agent import Gallagher
from mspacbot.agents.handa import RULES, Handa
from mspacbot.agents.importing import import_class, source_of
from mspacbot.agents.kinds import Agent, AgentKind
from mspacbot.agents.random_agent import RandomAgent
from mspacbot.agents.run_result import holds_rules, read_result, result_file
from mspacbot.errors import BadInput, not_trusted
from mspacbot.fuzzy.parser import parse_rules, read_rules
from mspacbot.spelling import suggest

_RULE_SUFFIXES = (".rules", ".fcl", ".fll", ".fis")  # The last two are read only to say how to convert them.


def read_shipped(name: str, stem: str, untuned: dict[str, float] | None = None) -> AgentKind:
    """Read a shipped agent from STEM.rules, and from STEM-arcade.rules for the arcade game."""

    def kind(tail: str, start: dict[str, float], **more: object) -> AgentKind:
        presets = {"tuned": {}, "untuned": start}
        rules = read_rules(Path(__file__).with_name(f"{stem}{tail}.rules"))
        return AgentKind.of_rules(rules, name, presets=presets if untuned else {}, **more)

    return kind("", untuned or {}, by_edition={"arcade": kind("-arcade", {})})


AGENTS = {
    "lookahead": read_shipped("lookahead", "lookahead", UNTUNED),
    "discovered": read_shipped("discovered", "discovered"),
    "handa": AgentKind.of_rules(RULES, "handa", agent=Handa, presets=Handa.presets),
    "gallagher": AgentKind.of(Gallagher, "gallagher"),
    "random": AgentKind.of(RandomAgent, "random"),
}

AgentSource = str | Path | type[Agent] | Agent | AgentKind


def _unknown(name: str) -> str:
    return (
        f"There is no agent {name!r:.80}.{suggest(name, AGENTS)} "
        f"Choose from: {', '.join(AGENTS)}, or your own as FILE.rules, FILE.fcl or FILE.py:CLASS."
    )


def is_rule_file(name: str) -> bool:
    return name.lower().removesuffix(".txt").endswith(_RULE_SUFFIXES)  # Notepad adds the .txt


def resolve_agent(given: AgentSource) -> AgentKind:
    """Return the agent that the user names. This may run code, so a stored name goes to `stored_agent`."""
    if isinstance(given, AgentKind):
        return given
    if isinstance(given, str | Path):
        given = str(given)
        if given in AGENTS:
            return AGENTS[given]
        if holds_rules(given):
            return AgentKind.of_rules(read_result(Path(given)), str(result_file(given)))
        if is_rule_file(given):
            return AgentKind.of_rules(read_rules(Path(given).expanduser()), given)
        if ":" not in given or given.endswith(".py"):
            raise BadInput(_unknown(given))
        return AgentKind.of(import_class(given), given)
    for kind in AGENTS.values():
        if given is kind.agent:
            return kind
    agent = given if isinstance(given, type) else type(given)
    source = source_of(agent)
    return AgentKind.of(given, f"{source.path if source else agent.__module__}:{agent.__qualname__}")


def stored_agent(name: str, file: Path, rules: str | None = None, given: str | None = None) -> AgentKind:
    """Return the agent that a recording, run or parameter file names, without running any code for it.

    `rules` is the rule base that the file holds, if any. An agent that the user has `given` takes its place.
    """
    if given:
        return resolve_agent(given)
    if rules is not None:
        return AgentKind.of_rules(parse_rules(rules, f"the rules in {file}"), name)
    if name in AGENTS:
        return AGENTS[name]
    if is_rule_file(name):
        return resolve_agent(file.parent / name)
    if ":" not in name:
        raise BadInput(f"In {file}: {_unknown(name)}")
    raise not_trusted(f"{file} names an outside agent", "--agent", name)
