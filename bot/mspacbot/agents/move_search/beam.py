"""A beam search over routes: after each move it keeps the best few, and tries every useful key on each."""

from mspacbot.agents.move_search.measuring import steps_to_finish
from mspacbot.agents.move_search.moves import perturb, play_move
from mspacbot.agents.move_search.records import MOVE_FRAMES, Found, Search, Workspace
from mspacbot.agents.searching import Indices
from mspacbot.compiled import inlined_kernel, inner_kernel
from mspacbot.game.asking import is_in_tunnel
from mspacbot.game.sightings import heading_of, node_of
from mspacbot.game.state import GHOST_EATEN, HER, OUT, Record, Records
from mspacbot.maze.measures import COLUMN

EXTRA_ROUTES = 5
"""Beside the beam, the best route for each first key is kept, and so is the last plan."""
_CORNER_PIXELS = 4  # The arcade game lets her turn this far before or after a corner.


@inlined_kernel
def _useful_keys(state: Record, search: Search) -> int:
    """Return a bit for each key that can matter in the next move: onward, back, and any turn within reach."""
    setup, neighbours = search.setups[0], search.tables.neighbours
    maze, her = setup.mazes[state.figures.maze], state.movers[HER]
    node = node_of(her, setup, maze)
    heading = heading_of(her, setup, maze)
    keys = 1 << heading
    if state.phase > GHOST_EATEN or (setup.arcade and is_in_tunnel(maze.points[node, 0], _CORNER_PIXELS)):
        return int(keys)
    keys |= 1 << (heading ^ 2)
    for way, reach in ((heading, int(MOVE_FRAMES * search.options[0].speed) + 2), (heading ^ 2, 1)):
        there = node
        for _ in range(reach + 1):
            for side in (heading ^ 1, heading ^ 3):
                keys |= (neighbours[there, side] >= 0) << side
            there = neighbours[there, way] if neighbours[there, way] >= 0 else there
    return int(keys)


@inlined_kernel
def _copy_worlds(worlds: Records, copies: Records, count: int) -> None:
    for number in range(count):
        copies[number] = worlds[number]


@inner_kernel
def _select(routes: Records, order: Indices, count: int, width: int, seen: Indices, mark: int) -> int:
    """Move the routes that are kept to the front of `order`, the best first, and return their number."""
    for rank in range(1, count):
        index = order[rank]
        while rank and routes[order[rank - 1]].value < routes[index].value:
            order[rank] = order[rank - 1]
            rank -= 1
        order[rank] = index
    kept = in_beam = first_keys = 0
    for rank in range(count):
        route = routes[order[rank]]
        is_in_beam = in_beam < width and seen[route.position] != mark
        if is_in_beam or route.follows_plan or not first_keys >> route.keys[0] & 1:
            order[kept], seen[route.position] = order[rank], mark
            kept, in_beam, first_keys = kept + 1, in_beam + is_in_beam, first_keys | 1 << route.keys[0]
    return kept


@inner_kernel
def begin_routes(start: Records, search: Search, seed: int, space: Workspace, found: Found) -> None:
    """Perturb the worlds in `start`, and make one empty route that begins in them."""
    setup, options = search.setups[0], search.options[0]
    her = node_of(start[0].movers[HER], setup, setup.mazes[start[0].figures.maze])
    options.tour_steps = steps_to_finish(start[0], search.tour, search.tables.distance, her)
    perturb(start, search, seed)
    space.routes[1, 0], space.orders[1, 0], options.kept = found.routes[0], 0, 1
    space.routes[1, 0].follows_plan = True
    _copy_worlds(start, space.worlds[1, 0], len(start))


@inner_kernel
def lengthen_routes(search: Search, plan: Indices, space: Workspace, first: int, end: int) -> None:
    """Add the moves from `first` up to `end` to the routes. `plan` is the rest of the last best route."""
    options, routes, worlds = search.options[0], space.routes, space.worlds
    for move in range(first, end):
        new, old, count = move & 1, ~move & 1, 0
        order, played = space.orders[new], worlds.shape[2] if move < options.doubted_moves else 1
        for parent in space.orders[old, : options.kept]:
            keys, planned = _useful_keys(worlds[old, parent, 0], search), -1
            if routes[old, parent].follows_plan and move < len(plan):
                keys, planned = keys | 1 << plan[move], plan[move]
            for key in range(4):
                if keys >> key & 1:
                    routes[new, count], order[count] = routes[old, parent], count
                    route, own = routes[new, count], worlds[new, count]
                    _copy_worlds(worlds[old, parent], own, played)
                    route.keys[move], route.follows_plan = key, key == planned
                    play_move(route, own, search, move, search.move_votes[:0])
                    count += 1
        options.kept = _select(routes[new], order, count, options.beam, space.seen, move + 1)


@inner_kernel
def replay_best_routes(start: Records, search: Search, space: Workspace, found: Found) -> None:
    """Play the best route for each first key again, to record each rule's vote and where all go."""
    setup, options = search.setups[0], search.options[0]
    maze, last = setup.mazes[start[0].figures.maze], ~options.moves & 1
    route_rules, own = len(search.route_votes), space.worlds[0, 0]
    for parent in space.orders[last, : options.kept]:
        keys_found = space.routes[last, parent].keys
        first, strongest = keys_found[0], -1.0
        route, row, trails = found.routes[first], search.measures[first], found.trails[first]
        if trails[HER, 0] >= 0:
            continue
        _copy_worlds(start, own, len(start))
        for move in range(options.moves):
            route.keys[move], before = keys_found[move], route.move_votes
            play_move(route, own, search, move, found.votes[first, route_rules:])
            for index in range(HER + 1):
                mover = own[0].movers[index]
                trails[index, move] = node_of(mover, setup, maze) if mover.status == OUT else -1
            is_strongest = abs(route.move_votes - before) > strongest
            strongest = max(strongest, abs(route.move_votes - before))
            for column in range(len(row) if is_strongest else COLUMN.red_pursuit):
                found.measures[first, column] = row[column]
        for rule in range(route_rules):
            found.votes[first, rule] = search.route_votes[rule]
