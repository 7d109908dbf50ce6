"""`mspacbot rules`."""

from rich.table import Table

from mspacbot.agents import resolve_agent
from mspacbot.cli.options import RulesOptions
from mspacbot.cli.output import print_json, print_text, say
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import choose_player
from mspacbot.fuzzy.engine import Engine
from mspacbot.fuzzy.fll import as_fll
from mspacbot.maze.measures import EACH_GHOST, OF_THE_SEARCH, PLAIN, SETTINGS


def _list_measures(as_json: bool) -> None:
    for title, measures in (("Measure", (*PLAIN, EACH_GHOST)), ("Measure of the search", OF_THE_SEARCH)):
        table = Table(title, "Unit", "Range", "Meaning")
        for each in measures:
            table.add_row(each.name, each.unit, f"{each.least} to {each.most}", each.meaning)
            if as_json:
                print_json(each._asdict())
        if not as_json:
            say(table)
    if not as_json:
        table = Table("Setting, for PARAM", "Default", "Range", "Meaning")
        for name, default, least, most, _, meaning in SETTINGS.values():
            table.add_row(name, str(default), f"{least} to {most}", meaning)
        say(table)


def run(options: RulesOptions) -> None:
    if options.measures:
        _list_measures(options.json)
        return
    edition = options.edition and find_edition(options.edition).name
    player = choose_player(options.agent and resolve_agent(options.agent), options.params)
    if (rules := player.rules_in(edition)) is None:
        raise BadInput(
            f"{player.agent.name} is written in Python, and has no rule base. Try handa or lookahead."
        )
    if options.plot:
        from mspacbot.display import plots  # matplotlib is slow to import

        plots.check_name(options.plot)
        plots.save(plots.terms(rules), options.plot)
    elif options.json:
        print_json({"agent": player.agent.name, "params": rules.values, "rules": str(rules)})
    else:
        print_text(as_fll(Engine(rules, rules.values)) if options.fll else str(rules))
