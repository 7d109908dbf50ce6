"""The ghosts and the fruit. Each takes its turns by the model that `lookahead` uses to forecast it."""

import numpy as np

from mspacbot.agents.lookahead.forecast import ghost_speed, weigh_exits
from mspacbot.agents.lookahead.records import AIMS, CHASING, Floats, Record, Records
from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.emulators.simulator.records import FRUIT


@inlined_kernel
def new_aim(mover: Record, model: Record) -> None:
    mover.aim = CHASING if np.random.random() < model.first_chase_chance else np.random.randint(0, 4)


@inner_kernel
def _take_exit(
    game: Record, movers: Records, index: int, slots: Records, models: Records, corners: Records, odds: Floats
) -> None:
    mover, model, end = movers[index], models[index], slots[movers[index].slot]
    mover.came_by = mover.slot
    mover.slot = end.onward[np.random.randint(0, end.exits)]
    if mover.edible and model.random_when_edible:
        return
    aims = odds[3]
    for aim in range(AIMS):
        aims[aim] = aim == mover.aim
    partner = movers[int(model.partner)].slot if model.partner >= 0 else -1
    weigh_exits(slots, mover.came_by, aims, model, game.slot, partner, corners, 0, odds)
    left = np.random.random()
    for choice in range(end.exits):
        for aim in range(AIMS):
            left -= odds[choice, aim]
            if left < 0:
                mover.slot, mover.aim = end.onward[choice], aim
                return


@inlined_kernel
def speed_of(game: Record, mover: Record, model: Record, slots: Records) -> float:
    speed = ghost_speed(model, slots[mover.slot], game.dots + game.pills)
    return float(min(game.edible_speed, speed) if mover.edible else speed)


@inlined_kernel
def move_all(
    game: Record,
    movers: Records,
    frames: float,
    slots: Records,
    models: Records,
    corners: Records,
    odds: Floats,
) -> None:
    for index in range(len(movers)):
        mover = movers[index]
        if mover.wait > 0:
            mover.wait, mover.homing = mover.wait - frames, mover.homing - frames
            if index != FRUIT:
                continue
        elif index == FRUIT:
            continue
        mover.walked += frames * speed_of(game, mover, models[index], slots)
        while mover.walked >= 1:
            if mover.slot == slots[mover.slot].end:
                _take_exit(game, movers, index, slots, models, corners, odds)
            mover.slot, mover.walked = mover.slot + 1, mover.walked - 1


@inlined_kernel
def frighten(movers: Records, slots: Records, models: Records) -> None:
    for index in range(FRUIT):
        ghost = movers[index]
        if ghost.homing <= 0:
            ghost.edible = True
            if ghost.wait <= 0:
                ghost.slot, ghost.came_by = slots[ghost.slot].opposite, -1
            if not models[index].random_when_edible:
                ghost.aim = np.random.randint(0, 4)


@inner_kernel
def send_home(game: Record, ghost: Record, model: Record, homing: float, wait: float) -> None:
    ghost.slot, ghost.came_by, ghost.walked, ghost.edible = game.door[np.random.randint(0, 2)], -1, 0, False
    ghost.homing, ghost.wait = homing, homing + wait
    new_aim(ghost, model)
