"""`mspacbot rules`."""

from mspacbot.agents import resolve_agent
from mspacbot.display.output import print_json, print_text
from mspacbot.display.rule_output import list_measures, plot_rules, print_evaluation
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import choose_player
from mspacbot.fuzzy.engine import Engine
from mspacbot.fuzzy.fcl import as_fcl
from mspacbot.fuzzy.fll import as_fll
from mspacbot.options import refuse
from mspacbot.options.commands import RulesOptions


def run(options: RulesOptions) -> None:
    if options.measures == "" or (options.measures and not (options.agent or options.params)):
        list_measures(options)
        return
    if options.fcl or options.fll:
        refuse("cannot go with --fcl or --fll", at=options.at, plot=options.plot, surface=options.surface)
        refuse("cannot go with --fcl", fll=options.fcl and options.fll)
    if not options.plot:
        refuse("is drawn in a file. Add --plot FILE", surface=options.surface)
    edition = options.edition and find_edition(options.edition).name
    player = choose_player(options.agent and resolve_agent(options.agent), options.params)
    if (rules := player.rules_in(edition)) is None:
        raise BadInput(f"{player.agent.name} is written in Python, and has no rule base. Try handa.")
    engine = Engine(rules, rules.values)
    if options.plot:
        plot_rules(engine, options, options.plot)
    elif options.at is not None:
        print_evaluation(engine, options.at, options.json)
    else:
        text = as_fll(engine) if options.fll else str(as_fcl(rules) if options.fcl else rules)
        if options.json:
            print_json({"agent": player.agent.name, "params": rules.values, "rules": text})
        else:
            print_text(text)
