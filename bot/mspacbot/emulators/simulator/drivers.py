"""Let an agent play a life in the simulator: a rule base within numba, and any other from a World."""

from collections.abc import Callable

import numpy as np

from mspacbot.agents.kinds import Agent, ask
from mspacbot.agents.parameters import Params
from mspacbot.agents.rule_agent import with_settings
from mspacbot.agents.situation import Situation
from mspacbot.emulators.simulator.game import Life
from mspacbot.emulators.simulator.play import play_life, walk
from mspacbot.emulators.simulator.records import FRUIT, RUNNING
from mspacbot.fuzzy.engine import Engine
from mspacbot.maze.measuring import ABSENT, IN_PEN, SEARCH_ROOM
from mspacbot.model import Actor, Ghost, Phase, Point, World

Driver = Callable[[Life], int]


def rule_driver(engine: Engine, params: Params) -> Driver:
    settings, rules = with_settings(params), len(engine.names)
    room = np.empty((SEARCH_ROOM, 4)), np.zeros((4, len(engine.wanted))), np.empty((4, rules))

    def drive(life: Life) -> int:
        for name in ("recovery_frames", "pill_detour"):
            life.level.positions[name] = settings[name]
        return play_life(life.level, life.tables, engine.program, engine.wanted, *room)

    return drive


def _world(life: Life, last: World) -> World:
    level, maze = life.level, life.board.maze
    game, position = level.games[0], level.positions[0]
    node, heading, _, fruit, lives, edible_frames, *_ = position.item()
    ghosts = []
    for name, seen, edible in zip(
        life.edition.ghost_names, level.seen.tolist(), level.movers["edible"], strict=False
    ):
        at, facing, state, beyond, speed, *_ = seen
        x, y = maze.points[at]
        flags = {"edible": bool(edible), "eaten": state == ABSENT, "in_pen": state == IN_PEN}
        y += 12 * (state == IN_PEN) * maze.step_size[1]
        ghosts.append(
            Ghost(x, y, at, facing, name, speed=speed, beyond=int(beyond), extrapolated=int(beyond), **flags)
        )
    if len(last.dots) + len(last.pills) != game["dots"] + game["pills"]:
        dots, pills = level.dots[: game["dots"]].copy(), level.pills[: game["pills"]].copy()
        places = [tuple(Point(*maze.points[each]) for each in nodes.tolist()) for nodes in (dots, pills)]
        last = last._replace(dots=places[0], pills=places[1], dot_nodes=dots, pill_nodes=pills)
    fruit_heading = int(life.tables.slots["facing"][level.movers["slot"][FRUIT]])
    return last._replace(
        score=int(game["score"]),
        lives=lives,
        pacman=Actor(*Point(*maze.points[node]), node, heading),
        ghosts=tuple(ghosts),
        fruit=Actor(*Point(*maze.points[fruit]), fruit, fruit_heading) if fruit >= 0 else None,
        edible_frames=round(edible_frames),
    )


def world_driver(agent: Agent) -> Driver:
    def drive(life: Life) -> int:
        world = World(
            Phase.PLAYING, level=life.number, prize=life.prize, maze=life.board.maze, score_seen=True
        )
        game, state = life.level.games[0], RUNNING
        asked_at = int(game["played"])
        while state == RUNNING:
            world, now = _world(life, world), int(game["played"])
            stick, _ = ask(agent, Situation(world, life.edition, max(now - asked_at, 1)))
            state, asked_at = walk(life.level, life.tables, stick.direction), now
        return state

    return drive
