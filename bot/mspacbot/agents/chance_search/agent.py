"""Start the chance search from a World, and turn what it finds into votes."""

import math
from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mspacbot.agents.chance_search import records
from mspacbot.agents.chance_search.ghost_aims import (
    WANDERING,
    TurnWatcher,
    at_unseen_turn,
    compile_learning,
    learn,
)
from mspacbot.agents.chance_search.plan import Searched, plan, turns_back_soon
from mspacbot.agents.chance_search.records import FRUIT_MODEL, MOST_HYPOTHESES, TICK
from mspacbot.agents.chance_search.route import PILL_WAIT_STEPS
from mspacbot.agents.chance_search.search import REVERSAL_STEPS, search
from mspacbot.agents.parameters import Params
from mspacbot.agents.rule_agent import RuleAgent
from mspacbot.agents.searching import (
    CLOSE,
    LONG,
    TRUSTED,
    search_degree,
    search_term,
    sparing_of,
)
from mspacbot.agents.situation import Situation
from mspacbot.agents.tour import Tour
from mspacbot.editions.edition import Edition
from mspacbot.fuzzy.engine import lay_out
from mspacbot.fuzzy.rules import RuleBase
from mspacbot.fuzzy.votes import Votes
from mspacbot.game.atari_turns import corners_of, model_table
from mspacbot.game.state import Records
from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.maze.lanes import lanes_of
from mspacbot.maze.measures import COLUMN, OF_A_ROUTE
from mspacbot.model import Actor, Ghost, World

_KEPT_DOTS = 2  # She leaves these while she spares a pill, since the last meal ends the level.
_PEN_CHANCE = 0.25  # the chance that a ghost deep in the pen comes out at once
_DOOR_STEPS = 9
_NEAR_STEPS = 40  # She searches again when a ghost that is this near turns.
_DECISION_FRAMES = 8
_REVERSAL_FRAMES = 3  # The game may miss a shorter press.
_TURNS_REMEMBERED = 50
_TRAIL_FRAMES = 20
_FAINT_AIM = 0.008  # the chance below which an aim is not worth the search's time
_UNTRUSTED_RANDOM_TURNS = 0.9  # the chance of a random turn, once the model has proved wrong
_ROUTE_MEASURES = {each.name for each in OF_A_ROUTE}


class _Decision(NamedTuple):
    node: int
    head_start: int
    dots: int
    ghosts: list[tuple[int, bool]]
    """The heading of each ghost that is near, and whether it is edible."""
    turns_back: bool
    votes: Votes


def _ghost_states(situation: Situation) -> list[tuple[int, bool]]:
    steps, her = situation.maze.distance.item, situation.pacman.node
    return [(g.heading, g.edible) for g in situation.seen.ghosts if steps(her, g.node) < _NEAR_STEPS]


class ChanceSearch(RuleAgent):
    """Plays the Atari game by a rule base that names measures of the search, with a forecast of chances."""

    def __init__(self, rules: RuleBase, params: Params) -> None:
        super().__init__(rules, params)
        params = self._settings
        # Other rules vote alike for all the routes of one way, and so cannot change their order.
        ranking = [rule for rule in rules.rules if any(c.measure in _ROUTE_MEASURES for c in rule.conditions)]
        self._ranking = lay_out(rules, params, ranking), len(ranking)
        self._ranks_by_plain = any(
            c.measure not in _ROUTE_MEASURES for rule in ranking for c in rule.conditions
        )
        self.foreseen = 0.75
        """The share of the ghosts' latest turns that went as forecast."""
        beams = int(params["beam"]) + records.ESCAPE_BEAM
        self._routes = np.zeros(records.ROUTES_PER_BEAM * beams, records.ROUTE)
        self._hypotheses = np.zeros((len(self._routes), MOST_HYPOTHESES), records.HYPOTHESIS)
        self._setups = np.zeros(1, records.SETUP)
        self._stage: tuple[Maze, int] | None = None
        self._edition: Edition
        self._frames_decided = 0
        self._decision: _Decision | None = None
        self._direction = NOWHERE

    def decide(self, situation: Situation) -> Votes:
        world, maze, pacman = situation.world, situation.maze, situation.pacman
        if self._stage != (maze, world.level) or self._edition is not situation.edition:
            self._enter_level(situation.edition, maze, world.level)
        self._trail.extend([pacman] * min(situation.elapsed, _TRAIL_FRAMES))
        self._frames_decided += situation.elapsed
        if self._decision and self._still_holds(self._decision, situation):
            return self._decision.votes
        ghosts = zip(world.ghosts, situation.seen.ghosts, strict=True)
        world = world._replace(ghosts=tuple(at_unseen_turn(ghost, seen, maze) for ghost, seen in ghosts))
        self._watch(world, maze, pacman)
        votes = self._search_and_vote(situation, world)
        votes.choice = votes.winner(situation.ways)
        self._direction, self._frames_decided = votes.choice.direction, 0
        votes.planner = partial(
            plan, self._searched, pacman.node, self._direction, situation.edition.ghost_names
        )
        turns_back = turns_back_soon(self._searched, pacman.node, self._direction)
        self._decision = _Decision(
            pacman.node, world.head_start, len(world.dots), _ghost_states(situation), turns_back, votes
        )
        return votes

    def _still_holds(self, decision: _Decision, situation: Situation) -> bool:
        """A decision holds until her next step, and for a few more unless a corner, ghost or pill is near."""
        world, maze, pacman, direction = situation.world, situation.maze, situation.pacman, self._direction
        if (decision.node, decision.head_start, self._frames_decided) == (pacman.node, world.head_start, 1):
            return True
        seen = situation.seen.pacman
        if self._frames_decided < _REVERSAL_FRAMES and seen and seen.heading == reverse(direction):
            return True
        if self._frames_decided >= _DECISION_FRAMES or _ghost_states(situation) != decision.ghosts:
            return False
        if decision.turns_back and len(world.dots) != decision.dots:
            return False
        straight = [direction % 2, direction % 2 + 2]
        goes_on = direction == pacman.heading and maze.exits[pacman.node] == straight
        steps, pills = maze.distance.item, world.pill_nodes.tolist() if self._pill_time_is_long else ()
        return (
            (goes_on or pacman.node == decision.node)
            and all(steps(pacman.node, ghost.node) > self._settings["calm_steps"] for ghost in world.ghosts)
            and all(steps(pacman.node, pill) > 2 * PILL_WAIT_STEPS for pill in pills)
        )

    def _enter_level(self, edition: Edition, maze: Maze, level: int) -> None:
        params, setup = self._settings, self._setups[0]
        self._edition, self._rows = edition, {name: row for row, name in enumerate(edition.ghost_names)}
        self._models = model_table(edition, level, _FAINT_AIM)
        if self._stage != (maze, level):  # Otherwise only the edition has changed.
            self._stage, self._tour = (maze, level), Tour(maze)
            self._watchers = {name: TurnWatcher() for name in self._rows}
            self._aims = dict.fromkeys(self._rows, WANDERING)
            self._trail: deque[Actor] = deque(maxlen=_TRAIL_FRAMES)
        self._pill_time_is_long = search_degree(self._engine, LONG, edition.edible_frames(level))
        lanes = lanes_of(maze)
        self._exposure = np.zeros(len(maze.points))
        self._exposure[lanes.slots["node"]] = (lanes.slots["end"] - lanes.slots["start"]) / 100
        pace = edition.speeds(level)
        setup["speed"], setup["dot_steps"] = pace.clear, pace.dot_frames * pace.clear
        setup["edible_speed"], self._corners = pace.edible, corners_of(edition, maze)
        compile_learning(maze, self._models[0], self._corners)
        setup["run_steps"] = edition.dot_gap
        setup["pill_frames"] = edition.edible_frames(level) - params["recovery_frames"]
        close = search_term(self._engine, CLOSE)
        setup["close_x1"], *_, setup["close_x2"] = close.places(params)
        setup["close_power"], setup["escapes"] = close.power, self._engine.uses("trapped")
        for name in (
            "ticks",
            "escape_ticks",
            "beam",
            "follower_steps",
            "undodged",
            "prey_doubt",
            "closing_speed",
        ):
            setup[name] = params[name]
        setup["drift"] = params["drift"] / 100
        for name in ("danger", "food", "prize"):
            setup[f"{name}_decay"] = math.log(2) / params[f"{name}_half_life"]

    def _watch(self, world: World, maze: Maze, pacman: Actor) -> None:
        for ghost in world.ghosts:
            name, watcher, own = ghost.name, self._watchers[ghost.name], self._models[self._rows[ghost.name]]
            if turn := watcher.see(ghost, world, maze, pacman):
                turn = turn._replace(her=self._her_slot(turn.steps_ago / own["speed"]))
                self._aims[name], chances = learn(self._aims[name], turn, maze, own, self._corners)
                if not (ghost.edible or turn.afresh):
                    was_foreseen = float(chances.argmax() == turn.exit)
                    self.foreseen += (was_foreseen - self.foreseen) / _TURNS_REMEMBERED
            elif watcher.afresh:
                self._aims[name] = WANDERING

    def _her_slot(self, frames_ago: float) -> int:
        assert self._stage is not None
        her = self._trail[-min(round(frames_ago) + 1, len(self._trail))]
        return lanes_of(self._stage[0]).places(her.node, her.heading)[0]

    def _search_and_vote(self, situation: Situation, world: World) -> Votes:
        settings, engine, pacman = self._settings, self._engine, situation.pacman
        sparing = sparing_of(engine, situation)
        food = self._food_table(world, sparing if engine.uses("pill_cost") else 0)
        self._setups["tour_steps"] = 0
        if engine.uses("tour_gain") and len(food):
            order, gaps = self._tour.plan(pacman.node, food["node"].astype(np.int64))
            food = food[order]
            food["gap"], self._setups["tour_steps"] = gaps, gaps.sum()
        dot = 1 + settings["endgame_dots"] / max(int(food["sought"].sum()), 1)
        self._setups["scales"] = 1, 1, dot, dot, 1, 1, 1, 1, 1
        table = self._new_table(situation)
        table[:, COLUMN.foreseen], table[:, COLUMN.sparing] = self.foreseen, sparing
        if self._direction != NOWHERE:
            table[reverse(self._direction), COLUMN.undoing] = 1
        if self._ranks_by_plain:
            self._vote(situation, table)
        self._search(world, situation.maze, pacman, food, table)
        return self._vote(situation, table)

    def _food_table(self, world: World, sparing: float) -> Records:
        dots, pills = len(world.dot_nodes), len(world.pill_nodes)
        reserve = sparing * self._settings["reserve"]
        food = np.zeros(dots + pills, records.FOOD)
        food["node"] = nodes = np.concatenate((world.dot_nodes, world.pill_nodes))
        food["exposure"], food["sought"] = self._exposure[nodes], True
        food["pill"][dots:], food["reserve"][dots:] = True, reserve
        if sparing > 0.1 and pills:
            if dots > _KEPT_DOTS:
                food["sought"][dots:] = False
            else:
                food["sought"][:dots], food["reserve"][:dots] = False, reserve / 3
        return food

    def _search(
        self, world: World, maze: Maze, pacman: Actor, food: Records, table: NDArray[np.float64]
    ) -> None:
        lanes, exits = lanes_of(maze), maze.exits[pacman.node]
        hypotheses = [
            hypothesis
            for ghost in world.ghosts
            if not ghost.eaten
            for hypothesis in self._hypotheses_of(ghost, maze)
        ]
        if world.fruit:
            slot = lanes.places(world.fruit.node, world.fruit.heading)[0]
            hypotheses.append((slot, 0, 1, 1, 0, FRUIT_MODEL, False, WANDERING))
        self._setups["fruit_points"] = self._edition.prize_points[world.prize]
        self._hypotheses[: len(exits), : len(hypotheses)] = first = np.array(hypotheses, records.HYPOTHESIS)

        start, chosen = np.zeros(1, records.ROUTE), np.empty(4, records.ROUTE)
        start["turn"], start["turning_slot"], start["target"], start["alive"] = -1, -1, -1, 1
        start["food_left"], start["hypotheses"] = max(len(food), 1), len(hypotheses)
        start["last_slot"] = self._her_slot(TICK)
        start["edible_frames"] = world.edible_frames - self._settings["recovery_frames"]
        start["caught"] = min(sum(not ghost.edible for ghost in world.ghosts), 3)
        routes = self._routes[: len(exits)]
        routes[:] = start
        routes["way"], routes["slot"] = exits, [lanes.leaving[pacman.node][way] for way in exits]
        self._setups["back"] = back = reverse(pacman.heading)
        early = world.head_start
        routes["walked"] = [early - REVERSAL_STEPS if way == back else -early for way in exits]
        self._setups["trust"] = trust = search_degree(self._engine, TRUSTED, self.foreseen)
        models = self._models
        if trust < 1:
            models = models.copy()
            models["random_turn_chance"] = np.maximum(
                models["random_turn_chance"], _UNTRUSTED_RANDOM_TURNS * (1 - trust)
            )
        self._searched = Searched(maze, start, first, models, self._corners, self._setups.copy(), chosen)
        search(
            self._routes,
            self._hypotheses,
            len(exits),
            lanes.slots,
            maze.distance,
            food,
            models,
            self._corners,
            self._setups,
            *self._ranking,
            table,
            chosen,
        )

    def _hypotheses_of(self, ghost: Ghost, maze: Maze) -> list[tuple[object, ...]]:
        slots = lanes_of(maze).places(ghost.node, ghost.heading)
        walked, chance = float(ghost.beyond), 1.0
        if ghost.in_pen:
            walked = -abs(ghost.y - self._edition.pen_door.y) / maze.step_size[1]
            chance = 1.0 if -walked < _DOOR_STEPS else _PEN_CHANCE
        row, aims = self._rows[ghost.name], self._aims[ghost.name]
        return [(slot, walked, chance / len(slots), 1, 0, row, ghost.edible, aims) for slot in slots]
