"""`replay --table`: a row of state, action and reward for each picture."""

from collections import deque
from collections.abc import Callable, Generator, Iterator

from mspacbot.agents.situation import Situation
from mspacbot.display.tables import Row, flat_state
from mspacbot.editions import find_edition
from mspacbot.editions.edition import Edition
from mspacbot.game.observation import SIZE, observation_of
from mspacbot.maze import NOWHERE
from mspacbot.maze.measures import PLAIN_COLUMNS
from mspacbot.model import IN_PLAY, STICKS, World
from mspacbot.replay import ReplayedFrame

_MOST_WAITING = 600  # If she has not moved on after this many rows, she took no way.
_TAKEN = 5  # This is the index of the column `taken`.


def _measures(situation: Situation | None) -> Iterator[float | None]:
    """Yield each way's measures in turn. Those of a way that is not open are None."""
    for way in STICKS[:4]:
        if situation and way in situation.ways:
            yield from (round(value, 2) for value in situation.measures(way).values())
        else:
            yield from [None] * len(PLAIN_COLUMNS)


def _way_taken(then: Situation, now: World) -> int | None:
    """Return the way by which she has left the place that she was asked about, or None if she has not yet."""
    if now.phase not in IN_PLAY or now.maze is not then.maze or not now.pacman:
        return None if now.phase is then.seen.phase else NOWHERE
    assert then.seen.pacman is not None
    steps, place = then.maze.distance.item, then.pacman.node
    if steps(place, now.pacman.node) <= max(steps(place, then.seen.pacman.node), 1):
        return None
    return then.maze.towards(place, now.pacman.node)[0]


def _header(edition: Edition) -> Row:
    return [
        *("game", "frame", "elapsed", "stick", "recorded_stick", "taken", "reward"),
        *flat_state(World(), edition.ghost_names),
        *(f"{way.name.lower()}_{name}" for way in STICKS[:4] for name in PLAIN_COLUMNS),
        *(f"observation_{index}" for index in range(SIZE)),
    ]


def tabulated(
    frames: Iterator[ReplayedFrame], add: Callable[[Row], object], edition_name: str, first: int
) -> Generator[ReplayedFrame, None, None]:
    """Pass the frames on, and write those from `first`. A row waits until the way that she took is known."""
    edition, game, score = find_edition(edition_name), 0, None
    waiting: deque[tuple[list[object], Situation | None]] = deque()
    add(_header(edition))
    try:
        for each in frames:
            step, world = each.step, each.step.world
            if each.number and (step.seed is not None or (score and world.score_seen and not world.score)):
                game, score = game + 1, None
            reward = world.score - score if world.score_seen and score is not None else 0
            score = world.score if world.score_seen else score
            for index, (row, situation) in enumerate(list(waiting)):
                if situation and (way := _way_taken(situation, world)) is not None:
                    row[_TAKEN], waiting[index] = None if way == NOWHERE else STICKS[way].name, (row, None)
            if each.number >= first:
                row = [game, each.number, step.frame.elapsed, step.stick.name, each.recorded, None, reward]
                row += [*flat_state(world, edition.ghost_names).values(), *_measures(each.situation)]
                row += observation_of(world, edition).astype(float).round(4).tolist()
                waiting.append((row, each.situation))
            while waiting and (waiting[0][1] is None or len(waiting) > _MOST_WAITING):
                add(waiting.popleft()[0])
            yield each
    finally:
        for row, _ in waiting:
            add(row)
