"""Start the move search from the bot's belief, and turn what it finds into votes."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mspacbot.agents.move_search import records
from mspacbot.agents.move_search.beam import EXTRA_ROUTES, begin_routes, lengthen_routes, replay_best_routes
from mspacbot.agents.move_search.records import MOVE_FRAMES, Found, Search, Workspace
from mspacbot.agents.parameters import Params
from mspacbot.agents.rule_agent import RuleAgent, RuleWorkings
from mspacbot.agents.searching import Indices, points_along, search_degree, sparing_of
from mspacbot.agents.situation import Situation
from mspacbot.agents.tour import Tour
from mspacbot.fuzzy.engine import lay_out
from mspacbot.fuzzy.rules import Rule, RuleBase, Term
from mspacbot.fuzzy.votes import Votes
from mspacbot.game.state import HER, PLAYING, READY, STATE, Records
from mspacbot.maze import LEFT, Maze, reverse
from mspacbot.maze.measures import COLUMN, GHOST_COLOURS, OF_A_MOVE, OF_A_ROUTE, Measure
from mspacbot.maze.tables import tables_of
from mspacbot.model import STICKS, Expected, Plan

_TICK_FRAMES = 6  # the unit of the setting `ticks`
_TRUSTED = Term(measure="foreseen", name="trusted", xs=(0.8, 0.975), degrees=(0, 1), fixed=True)
# Each world's `target_error` when the forecast is in doubt. The first three errors lie on all sides, so any
# choice of a ghost that one tile would tip goes the other way in one of those worlds.
_TARGET_ERRORS = np.array([(0, 0), (1, 0), (-1, 1), (0, -1), (-2, 0), (2, -2), (0, 2), (2, 2)])
_GUESS_FRAMES = 256  # She keeps one guess of the ghosts' random turns for this long, or she would dither.
_SHOWN_MOVES = 8  # The live view draws this many moves of each ghost's forecast.


def names_any(rule: Rule, measures: Sequence[Measure]) -> bool:
    return any(condition.measure == each.name for condition in rule.conditions for each in measures)


def _plan(maze: Maze, her: int, trails: Indices, names: tuple[str, ...]) -> Plan:
    def points(nodes: list[int]) -> list[tuple[float, float]]:
        return points_along(maze, nodes[: [*nodes, -1].index(-1)])

    route = [her, *trails[HER].tolist()]
    paths = {name: points(trail[:_SHOWN_MOVES].tolist()) for name, trail in zip(names, trails, strict=False)}
    ghosts = [Expected(name, 1.0, path) for name, path in paths.items() if path]
    return Plan(points(route), len(points(route[: _SHOWN_MOVES + 1])) - 1, ghosts)


class MoveSearch(RuleAgent):
    """Plays by a rule base that names measures of the search, on the game's own model."""

    def __init__(self, rules: RuleBase, params: Params) -> None:
        super().__init__(rules, params)
        params = self._settings
        of_moves = [rule for rule in rules.rules if names_any(rule, OF_A_MOVE)]
        of_routes = [rule for rule in rules.rules if names_any(rule, OF_A_ROUTE) and rule not in of_moves]
        self._programs = lay_out(rules, params, of_routes), lay_out(rules, params, of_moves)
        self._votes = np.zeros(len(of_routes)), np.zeros(len(of_moves))
        self._searched_rules = [rule.name for rule in (*of_routes, *of_moves)]
        self._options = np.zeros(1, records.OPTIONS)
        options = self._options[0]
        options["moves"] = math.ceil(params["ticks"] * _TICK_FRAMES / MOVE_FRAMES)
        options["beam"], options["late_frames"] = params["beam"] * 2, round(params["late_frames"])
        options["world_weight"], options["closing_speed"] = params["world_weight"], params["closing_speed"]
        for name in ("danger", "food", "prize"):
            options[f"{name}_decay"] = math.log(2) / params[f"{name}_half_life"]
        self._routes = np.zeros((2, 4 * (options["beam"] + EXTRA_ROUTES)), records.ROUTE)
        self._worlds = np.zeros((*self._routes.shape, int(params["worlds"])), STATE)
        self._orders = np.zeros(self._routes.shape, np.int64)
        self._tour: tuple[tuple[Maze, int], Tour] | None = None
        self._keys: Indices = np.zeros(0, np.int64)
        self._searched_at = self._searches = 0
        self._held = LEFT
        self._last: Votes | None = None
        self._finish_search: Callable[[], Votes] | None = None

    def decide(self, situation: Situation) -> Votes:
        """Search when it is due. If she sees every frame, a search begins one early and takes two."""
        last = self._last
        if self._finish_search is None:
            is_early = last is not None and situation.elapsed == 1 and not situation.belief.is_exact
            simulator = partial(situation.belief.simulator, as_key_lands=True, frames_later=int(is_early))
            game = simulator(self._searched_at // _GUESS_FRAMES)
            clock = int(game.states["played"][0])
            moves_gone = clock // MOVE_FRAMES - self._searched_at // MOVE_FRAMES
            if last and not (moves_gone or self._must_think_again(situation, clock - self._searched_at)):
                return last
            self._keys = self._keys[moves_gone:] if moves_gone >= 0 else self._keys[:0]
            self._searched_at, self._searches = clock, self._searches + 1
            start = np.repeat(game.states, self._worlds.shape[-1])
            # Her place may be misread by a pixel, so in one world she falls just short of what she touches.
            start[1:2] = simulator(0, frames_behind=1).states
            self._finish_search = self._begin_search(situation, start, game.setups)
            if last and is_early:
                return last
        self._last, self._finish_search = self._finish_search(), None
        return self._last

    def _must_think_again(self, situation: Situation, frames: int) -> bool:
        """Half way through a move she searches again, if a ghost is near."""
        near = self._settings["calm_steps"]
        return frames >= MOVE_FRAMES // 2 and any(
            situation.steps(each) < near for each in situation.world.ghosts
        )

    def _tour_of(self, situation: Situation, states: Records) -> Records:
        board = situation.edition.board(int(states["figures"]["maze"][0]))
        if self._tour is None or self._tour[0] != (board.maze, situation.world.level):
            self._tour = (board.maze, situation.world.level), Tour(board.maze)
        places = np.flatnonzero(states["food"][0])
        places = places[self._tour[1].plan(situation.pacman.node, board.food_nodes[places])[0]]
        tour = np.empty(len(places), records.TOUR_STOP)
        tour["place"], tour["node"] = places, board.food_nodes[places]
        return tour

    def _set_options(self, situation: Situation, clock: int, sparing: float, doubt: float) -> None:
        settings, options, edition = self._settings, self._options[0], situation.edition
        options["first_frames"], options["held"] = MOVE_FRAMES - clock % MOVE_FRAMES, self._held
        options["pill_cost"] = sparing * settings["reserve"]
        options["speed"] = edition.speeds(situation.world.level).clear
        options["dot_worth"] = 1 + settings["endgame_dots"] / max(len(situation.world.dots), 1)
        options["doubted_moves"] = settings["doubted_frames"] * (1 + doubt) // MOVE_FRAMES
        options["ghost_order"] = [edition.ghost_names.index(name) for name in GHOST_COLOURS]

    def _begin_search(self, situation: Situation, start: Records, setups: Records) -> Callable[[], Votes]:
        """Do the first half of a search's work, and return a function that does the rest."""
        options, edition, measures = self._options[0], situation.edition, self._new_table(situation)
        measures[:, COLUMN.foreseen] = situation.belief.foreseen
        measures[reverse(self._held), COLUMN.undoing] = 1
        measures[:, COLUMN.sparing] = sparing = sparing_of(self._engine, situation)
        votes = self._vote(situation, measures)
        # She may press a key before its way opens. She then goes straight on, so it gets that way's measures.
        open_ways = [way.direction for way in situation.ways]
        measures[[way for way in range(4) if way not in open_ways]] = measures[open_ways[0]]
        doubt = 1 - search_degree(self._engine, _TRUSTED, situation.belief.foreseen)
        self._set_options(situation, self._searched_at, sparing, doubt)
        start["target_error"] = _TARGET_ERRORS[: len(start)] * (doubt > 0)
        start["phase"] = np.where(start["phase"] == READY, PLAYING, start["phase"])
        pills = np.flatnonzero(edition.board(int(start["figures"]["maze"][0])).is_pill)
        tables, tour = tables_of(situation.maze), self._tour_of(situation, start)
        search = Search(setups, tables, self._options, tour, pills, *self._programs, measures, *self._votes)
        found = Found(
            np.zeros(4, records.ROUTE),
            np.zeros((4, len(self._searched_rules))),
            measures.copy(),
            np.full((4, HER + 1, options["moves"]), -1),
        )
        space = Workspace(self._routes, self._worlds, self._orders, np.zeros(len(tables.slots), np.int64))
        begin_routes(start, search, 8 * self._searches % 2**30, space, found)
        middle = int(options["moves"]) // 3  # The first moves cost most, as they are played in every world.
        lengthen_routes(search, self._keys, space, 0, middle)

        def finish() -> Votes:
            lengthen_routes(search, self._keys, space, middle, int(options["moves"]))
            replay_best_routes(start, search, space, found)
            return self._choose(situation, votes, found)

        return finish

    def _choose(self, situation: Situation, votes: Votes, found: Found) -> Votes:
        """Add the votes on the best routes to those on the plain measures, and follow the winner."""
        votes.strengths |= dict(zip(self._searched_rules, found.votes.T.tolist(), strict=True))
        trails = found.trails
        keys = [STICKS[key] for key in (self._held, *range(4)) if trails[key, HER, 0] >= 0]
        votes.choice = votes.winner(keys)
        self._held = votes.choice.direction
        self._keys = found.routes["keys"][self._held, : self._options["moves"][0]].astype(np.int64)
        votes.workings = RuleWorkings(self._engine, found.measures)
        votes.planner = partial(
            _plan, situation.maze, situation.pacman.node, trails[self._held], situation.edition.ghost_names
        )
        return votes
