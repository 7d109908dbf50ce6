"""The terms that a search itself reads, where a rule file marks none of that measure FOR SEARCH."""

from mspacbot.agents.situation import Situation
from mspacbot.fuzzy.engine import Engine, degree_of
from mspacbot.fuzzy.rules import Term

CLOSE = Term(measure="ghost", name="close", xs=(2.74, 15.8), degrees=(1, 0), power=3, fixed=True)
TRUSTED = Term(measure="foreseen", name="trusted", xs=(0.487, 0.529), degrees=(0, 1), fixed=True)
LONG = Term(measure="pill_time", name="long", xs=(81.9, 529), degrees=(0, 1), fixed=True)
_BEARABLE = Term(measure="hunger", name="bearable", xs=(214, 881), degrees=(1, 0), fixed=True)


def search_term(engine: Engine, usual: Term) -> Term:
    return engine.base.search_terms.get(usual.measure, usual)


def search_degree(engine: Engine, usual: Term, value: float) -> float:
    return float(degree_of(search_term(engine, usual), engine.params, value))


def sparing_of(engine: Engine, situation: Situation) -> float:
    """Return how far a pill is worth sparing: it gives a long time, and she can bear to wait."""
    is_long = search_degree(engine, LONG, situation.edition.edible_frames(situation.world.level))
    return is_long and is_long * search_degree(engine, _BEARABLE, situation.hunger)
