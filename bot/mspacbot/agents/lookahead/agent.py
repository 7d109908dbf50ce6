"""Set the search going from a World, and turn what it finds into votes."""

import math
from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np

from mspacbot.agents.lookahead import records, rules
from mspacbot.agents.lookahead.ghost_aims import (
    WANDERING,
    TurnWatcher,
    at_unseen_turn,
    compile_learning,
    corners_of,
    first_aims,
    learn,
    model_table,
)
from mspacbot.agents.lookahead.plan import Searched, plan
from mspacbot.agents.lookahead.records import CHASING, FRUIT_MODEL, MOST_HYPOTHESES, TICK, Floats, Records
from mspacbot.agents.lookahead.route import PILL_WAIT_STEPS
from mspacbot.agents.lookahead.rules import COMMIT, LURE, ROUTE_RULES, RULES, Stakes
from mspacbot.agents.lookahead.search import REVERSAL_STEPS, search
from mspacbot.agents.lookahead.tour import Tour
from mspacbot.agents.parameters import Params
from mspacbot.agents.situation import Situation
from mspacbot.editions.edition import Edition
from mspacbot.fuzzy.votes import Ramp, Votes
from mspacbot.maze import NOWHERE, Maze, reverse
from mspacbot.maze.lanes import lanes_of
from mspacbot.model import STICKS, Actor, Ghost, Phase, World

_KEPT_DOTS = 2  # left uneaten while pills are wanted, since the last meal ends the level
_PEN_CHANCE = 0.25  # that a ghost deep in the pen comes out at once
_DOOR_STEPS = 9
_DECISION_FRAMES = 8
_REVERSAL_FRAMES = 3  # the game may miss a shorter press
_USUAL_SPEED = 0.75  # hers, for which the parameters are given; in a slower game, times are stretched
_TURNS_REMEMBERED = 50
_TURN_NOTICED_FRAMES = 5  # after a ghost has passed the intersection
_TRAIL_FRAMES = 20
_UNTRUSTED_RANDOM_TURNS = 0.9  # the chance, for ghosts whose model are not to be trusted
_FEAR_WHEN_ALWAYS_CHASED = 0.2  # where no route is free of risk, full fear would keep her from eating


class _Decision(NamedTuple):
    node: int
    head_start: int
    dots: int
    votes: Votes


class Lookahead:
    parameters, memberships, presets = rules.PARAMETERS, rules.MEMBERSHIPS, rules.PRESETS

    def __init__(self, params: Params, seed: int) -> None:
        self._params = params
        self._long_fright = Ramp(params["long_fright_x1"], params["long_fright_x2"])
        self._patience = Ramp(params["patience_x1"], params["patience_x2"])
        self._trust = Ramp(params["trust_x1"], params["trust_x2"])
        self.foreseen = 0.75
        """The share of the ghosts' latest turns that went as their model said."""
        beams = int(params["beam"]) + records.ESCAPE_BEAM
        self._routes = np.zeros(records.ROUTES_PER_BEAM * beams, records.ROUTE)
        self._hypotheses = np.zeros((len(self._routes), MOST_HYPOTHESES), records.HYPOTHESIS)
        self._setups = np.zeros(1, records.SETUP)
        self._stage: tuple[Maze, int] | None = None
        self._least_food = self._frames_without_food = self._frames_decided = 0
        self._decision: _Decision | None = None
        self._direction = NOWHERE

    def decide(self, situation: Situation) -> Votes:
        world, maze, pacman = situation.world, situation.maze, situation.pacman
        if self._stage != (maze, world.level):
            self._enter_level(situation.edition, maze, world.level)
        self._count_frames_without_food(situation.seen, situation.elapsed)
        self._trail.extend([pacman] * min(situation.elapsed, _TRAIL_FRAMES))
        self._frames_decided += situation.elapsed
        if self._decision and self._still_holds(self._decision, situation):
            return self._decision.votes
        ghosts = zip(world.ghosts, situation.seen.ghosts, strict=True)
        world = world._replace(ghosts=tuple(at_unseen_turn(ghost, seen, maze) for ghost, seen in ghosts))
        self._watch(world, maze, pacman)
        votes = self._vote(world, maze, pacman)
        votes.choice = votes.winner(situation.ways)
        self._direction, self._frames_decided = votes.choice.direction, 0
        votes.planner = partial(
            plan, self._searched, pacman.node, self._direction, situation.edition.ghost_names
        )
        self._decision = _Decision(pacman.node, world.head_start, len(world.dots), votes)
        return votes

    def _still_holds(self, decision: _Decision, situation: Situation) -> bool:
        """Until her next step; and for a few more, unless a corner, a meal, a ghost or a pill comes."""
        world, maze, pacman, direction = situation.world, situation.maze, situation.pacman, self._direction
        if (decision.node, decision.head_start, self._frames_decided) == (pacman.node, world.head_start, 1):
            return True
        seen = situation.seen.pacman
        if self._frames_decided < _REVERSAL_FRAMES and seen and seen.heading == reverse(direction):
            return True
        if self._frames_decided >= _DECISION_FRAMES or len(world.dots) != decision.dots:
            return False
        straight = [direction % 2, direction % 2 + 2]
        goes_on = direction == pacman.heading and maze.exits[pacman.node] == straight
        steps, pills = maze.distance.item, world.pill_nodes.tolist() if self._fright_is_long else ()
        return (
            (goes_on or pacman.node == decision.node)
            and all(steps(pacman.node, ghost.node) > self._params["calm_steps"] for ghost in world.ghosts)
            and all(steps(pacman.node, pill) > 2 * PILL_WAIT_STEPS for pill in pills)
        )

    def _enter_level(self, edition: Edition, maze: Maze, level: int) -> None:
        params, setup = self._params, self._setups[0]
        self._edition, self._rows = edition, {name: row for row, name in enumerate(edition.ghost_names)}
        self._stage, self._model = (maze, level), model_table(edition, level)
        self._watchers = {name: TurnWatcher() for name in self._rows}
        self._aims = {name: first_aims(self._model[row]) for name, row in self._rows.items()}
        self._trail: deque[Actor] = deque(maxlen=_TRAIL_FRAMES)
        self._least_food = records.MOST_FOOD
        self._tour = Tour(maze)
        self._fright_is_long = self._long_fright.rising(edition.edible_frames(level))
        lanes = lanes_of(maze)
        self._exposure = np.zeros(len(maze.points))
        self._exposure[lanes.slots["node"]] = (lanes.slots["end"] - lanes.slots["start"]) / 100
        pace = edition.speeds(level)
        setup["speed"], setup["dot_steps"] = pace.clear, pace.dot_frames * pace.clear
        setup["edible_speed"], self._corners = pace.edible, corners_of(edition, maze)
        compile_learning(maze, self._model[0], self._corners)
        setup["frightening_speed"], setup["corner_gain"] = pace.frightening, pace.corner_gain
        setup["run_steps"] = edition.dot_gap
        setup["fright"] = edition.edible_frames(level) - params["recovery_frames"]
        for name in ("close_x1", "close_x2", "ticks", "escape_ticks", "beam"):
            setup[name] = params[name]
        tempo = pace.clear / _USUAL_SPEED
        setup["closing_speed"] = tempo * params["closing_speed"]
        for name in ("danger", "food", "prize"):
            setup[f"{name}_decay"] = tempo * math.log(2) / params[f"{name}_half_life"]

    def _count_frames_without_food(self, world: World, elapsed: int) -> None:
        food = len(world.dots) + len(world.pills)
        self._frames_without_food = (
            0 if food < self._least_food or world.edible_frames else self._frames_without_food + elapsed
        )
        self._least_food = min(food, self._least_food)

    def _watch(self, world: World, maze: Maze, pacman: Actor) -> None:
        for ghost in world.ghosts:
            name, watcher, own = ghost.name, self._watchers[ghost.name], self._model[self._rows[ghost.name]]
            keeps_aim = own["random_when_edible"] and world.phase is not Phase.READY
            turn = watcher.see(ghost, world, maze, pacman)
            if turn and not (ghost.edible and keeps_aim):
                frames_ago = turn.steps_ago / own["speed"]
                if own["foresight_frames"]:
                    frames_ago = own["foresight_frames"] + _TURN_NOTICED_FRAMES
                turn = turn._replace(her=self._her_slot(frames_ago))
                for other in world.ghosts:
                    if self._rows[other.name] == own["partner"]:
                        turn = turn._replace(partner=lanes_of(maze).places(other.node, other.heading)[0])
                self._aims[name], chances = learn(self._aims[name], turn, maze, own, self._corners)
                if not (ghost.edible or turn.afresh):
                    self.foreseen += (
                        float(chances.argmax() == turn.exit) - self.foreseen
                    ) / _TURNS_REMEMBERED
            elif watcher.afresh and (ghost.in_pen or not keeps_aim):
                self._aims[name] = first_aims(own)

    def _her_slot(self, frames_ago: float) -> int:
        assert self._stage is not None
        her = self._trail[-min(round(frames_ago) + 1, len(self._trail))]
        return lanes_of(self._stage[0]).places(her.node, her.heading)[0]

    def _vote(self, world: World, maze: Maze, pacman: Actor) -> Votes:
        params, exits = self._params, maze.exits[pacman.node]
        patient = self._patience.falling(self._frames_without_food)
        long_fright = self._fright_is_long
        sparing = long_fright * patient
        food = self._food_table(world, sparing if params["spare"] else 0)
        touring, tour_steps = params["tour"] and len(food) and not long_fright, 0
        if touring:
            order, tour_steps = self._tour.plan(pacman.node, food["node"].astype(np.int64))
            food = food[order]
        stakes = Stakes(
            life=self._fear(world.lives),
            dot=1 + params["endgame_dots"] / max(int(food["sought"].sum()), 1),
            graze=params["graze"],
            fruit=params["detour"] if touring else 1,
        )
        weights = [params[rule.weight.name] * rule.scale(stakes) for rule in ROUTE_RULES]
        self._setups["weights"], self._setups["tour_steps"] = weights, tour_steps
        votes = Votes(RULES)
        votes.strengths.update(
            zip(RULES, (self._search(world, maze, pacman, food) * weights).T.tolist(), strict=False)
        )
        if sparing and len(world.pill_nodes):
            pill, steps = maze.closest(pacman.node, world.pill_nodes)
            hunters = sum(float(self._aims[ghost.name][CHASING]) for ghost in world.ghosts if ghost.dangerous)
            if steps > PILL_WAIT_STEPS and not world.edible_frames:
                ways = [STICKS[way] for way in maze.towards(pacman.node, pill)]
                votes.add(LURE, ways, params["lure"] * min(sparing, hunters / 4))
        commit = params["commit"]
        if self._edition.ghosts_always_chase:  # the more risk is about, the more she wavers
            commit /= _FEAR_WHEN_ALWAYS_CHASED
        votes.add(COMMIT, [STICKS[way] for way in exits if way != reverse(self._direction)], commit)
        return votes

    def _fear(self, spare_lives: int) -> float:
        """Spare lives earn nothing, so she trades them for pace."""
        if self._edition.ghosts_always_chase:
            return _FEAR_WHEN_ALWAYS_CHASED
        return 1 / (1 + self._params["boldness"] * spare_lives)

    def _food_table(self, world: World, sparing: float) -> Records:
        dots, pills = len(world.dot_nodes), len(world.pill_nodes)
        reserve = sparing * self._params["reserve"]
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

    def _search(self, world: World, maze: Maze, pacman: Actor, food: Records) -> Floats:
        lanes, exits = lanes_of(maze), maze.exits[pacman.node]
        hypotheses = [
            hypothesis
            for ghost in world.ghosts
            if not ghost.eaten
            for hypothesis in self._hypotheses_of(ghost, maze)
        ]
        if world.fruit:
            slot = lanes.places(world.fruit.node, world.fruit.heading)[0]
            hypotheses.append((slot, 0, 1, 0, FRUIT_MODEL, False, WANDERING))
        self._setups["fruit_points"] = self._edition.prize_points[world.prize]
        self._hypotheses[: len(exits), : len(hypotheses)] = first = np.array(hypotheses, records.HYPOTHESIS)

        start, chosen = np.zeros(1, records.ROUTE), np.empty(4, records.ROUTE)
        start["turn"], start["turning_slot"], start["target"], start["alive"] = -1, -1, -1, 1
        start["food_left"], start["hypotheses"] = max(len(food), 1), len(hypotheses)
        start["past_slots"] = [self._her_slot(ticks * TICK) for ticks in (1, 2, 3)]
        start["fright"] = world.edible_frames - self._params["recovery_frames"]
        start["caught"] = min(sum(not ghost.edible for ghost in world.ghosts), 3)
        routes = self._routes[: len(exits)]
        routes[:] = start
        routes["way"], routes["slot"] = exits, [lanes.leaving[pacman.node][way] for way in exits]
        self._setups["back"] = back = reverse(pacman.heading)
        routes["walked"] = [
            world.head_start - REVERSAL_STEPS if way == back else -world.head_start for way in exits
        ]
        self._setups["trust"] = trust = self._trust.rising(self.foreseen)
        model = self._model
        if trust < 1:
            model = model.copy()
            model["random_turn_chance"] = np.maximum(
                model["random_turn_chance"], _UNTRUSTED_RANDOM_TURNS * (1 - trust)
            )
        self._searched = Searched(maze, start, first, model, self._corners, self._setups.copy(), chosen)
        return search(
            self._routes,
            self._hypotheses,
            len(exits),
            lanes.slots,
            maze.distance,
            food,
            model,
            self._corners,
            self._setups,
            chosen,
        )

    def _hypotheses_of(self, ghost: Ghost, maze: Maze) -> list[tuple[object, ...]]:
        slots = lanes_of(maze).places(ghost.node, ghost.heading)
        walked, chance = float(ghost.beyond), 1.0
        if ghost.in_pen:
            walked = -abs(ghost.y - self._edition.pen_door.y) / maze.step_size[1]
            chance = 1.0 if -walked < _DOOR_STEPS else _PEN_CHANCE
        row, aims = self._rows[ghost.name], self._aims[ghost.name]
        places = [(slot, walked, chance / len(slots)) for slot in slots]
        if len(slots) == 1 and ghost.dangerous and (back := self._model["reverse_chance"][row]):
            places.append((lanes_of(maze).slots["opposite"][slots[0]], 0, back))
        return [(*place, 0, row, ghost.edible, aims) for place in places]
