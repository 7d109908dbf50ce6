"""Turn any rule base into a start for the search, which knows only ramps, AND as MIN, go and shun."""

import itertools
from dataclasses import replace
from statistics import fmean

import numpy as np

from mspacbot.agents.rule_parameters import useful_range
from mspacbot.errors import BadInput
from mspacbot.evolution.discovery.genes import MOST_CONDITIONS, MOST_RULES, Gene, Genome, Ramp
from mspacbot.evolution.discovery.mutation import WEIGHTS
from mspacbot.fuzzy.engine import degree_of
from mspacbot.fuzzy.layout import centre_of, sample_places
from mspacbot.fuzzy.operators import hedged, pack_hedges
from mspacbot.fuzzy.rules import Antecedent, Bracket, Condition, Rule, RuleBase, opposite
from mspacbot.maze.measures import MEASURES, PLAIN_SETTINGS

_Clauses = list[tuple[Ramp, ...]]
"""Alternatives, in each of which all the ramps hold."""


def _fitted(rules: RuleBase, condition: Condition) -> _Clauses:
    """Give each slope of the condition the straight line through its degrees of 10% and 90%."""
    if not (term := rules.term(condition)):
        return [()]
    name, hedges = condition.measure, pack_hedges(condition.hedges)
    bounds = () if name in MEASURES else useful_range(rules, name)
    blank = Ramp(MEASURES[name].name if name in MEASURES else name, True, 0, 1, bounds)
    if term.is_crisp:  # A singleton becomes the narrowest triangle that the search can hold.
        x, width = term.places(rules.values)[0], 10**-blank.digits
        term = replace(term, shape="TRIAN", xs=(x - width, x, x + width), fixed=True)
    least, most = blank.scale.least, blank.scale.most
    corners = np.linspace(*term.extent(rules.values), 50) if term.curve else term.points(rules.values)[0]
    xs = np.union1d(np.linspace(least, most, 200), np.clip(corners, least, most))
    degrees = np.array([hedged(hedges, each) for each in degree_of(term, rules.values, xs)])
    is_valley = min(degrees[0], degrees[-1]) - degrees.min() > degrees.max() - max(degrees[0], degrees[-1])
    degrees = 1 - degrees if is_valley else degrees
    top, ramps = int(degrees.argmax()), []
    for side, ramp in ((slice(top + 1), blank), (slice(None, top - 1 if top else None, -1), blank.opposite)):
        slope = np.maximum.accumulate(degrees[side])
        if slope[-1] - slope[0] > np.ptp(degrees) / 4:
            shares = (slope - slope[0]) / (slope[-1] - slope[0])
            foot, head = (float(np.interp(share, shares, xs[side])) for share in (0.1, 0.9))
            ramps.append(ramp.between(foot - (head - foot) / 8, head + (head - foot) / 8))
    return [(ramp.opposite,) for ramp in ramps] if is_valley else [tuple(ramps)]


def _multiplied_out(rules: RuleBase, antecedent: Antecedent) -> _Clauses:
    """Stop at one clause more than a start may have."""

    def operand(each: Condition | Bracket) -> _Clauses:
        if isinstance(each, Condition):
            return _fitted(rules, each)
        return _multiplied_out(rules, opposite(each.antecedent) if each.negated else each.antecedent)

    products = (parts for clause in antecedent for parts in itertools.product(*map(operand, clause)))
    return [sum(parts, ()) for parts in itertools.islice(products, MOST_RULES + 1)]


def _pull(rules: RuleBase, conclusion: Condition) -> float:
    """Return how far a conclusion moves its output from where the output would be without it."""
    output, values = rules.outputs[conclusion.measure], rules.values
    xs = sample_places(rules, output, values)
    named = {each.term for rule in rules.rules for each in rule.conclusions if each.measure == output.name}
    centres = {t.name: centre_of(t, values, xs) for t in rules.terms_of(output.name) if t.name in named}
    usual = fmean(centres.values()) if len(centres) > 1 else float(np.nan_to_num(output.default_value))
    return centres[conclusion.term] - (0 if output.method == "COGSS" else usual)


def _genes(rules: RuleBase, rule: Rule) -> list[Gene]:
    has_formula = any((term := rules.term(each)) and term.formula for each in rule.conclusions)
    if has_formula or any(each.measure in rules.outputs for each in rule.conditions):
        raise BadInput(
            f"--discover cannot start from the rule {rule.name}, which has a formula or tests an output."
        )
    weight = rule.weight(rules.values) * sum(_pull(rules, each) for each in rule.conclusions)
    clauses = _multiplied_out(rules, rule.antecedent) if weight else []
    if 1 < len(clauses) <= MOST_CONDITIONS and all(len(each) == 1 for each in clauses):
        # To favour a way by A OR B is to shun it by NOT A AND NOT B.
        clauses, weight = [tuple(ramp.opposite for (ramp,) in clauses)], -weight
    if any(len({ramp.measure for ramp in clause}) > MOST_CONDITIONS for clause in clauses):
        raise BadInput(
            f"--discover cannot start from the rule {rule.name}. "
            f"It varies rules that join up to {MOST_CONDITIONS} different measures with AND."
        )
    return [
        Gene(weight, tuple({(r.measure, r.rising): r for r in each}.values())) for each in clauses if each
    ]


def from_rules(rules: RuleBase) -> tuple[Genome, dict[str, float]]:
    """Return genes that vote much as the rules do, and the settings."""
    genes = list(
        itertools.islice((gene for rule in rules.rules for gene in _genes(rules, rule)), MOST_RULES + 1)
    )
    if len(genes) > MOST_RULES:
        raise BadInput(
            f"--discover starts from {MOST_RULES} rules at most, where an OR may count as one more."
        )
    excess = max([1, *(abs(gene.weight) / WEIGHTS[1] for gene in genes)])
    settings = {name: value for name, value in rules.values.items() if name in PLAIN_SETTINGS}
    return tuple(Gene(gene.weight / excess, gene.ramps) for gene in genes), settings
