"""Where a game's points came from and its time and lives went, judged from the bot's own view."""

from collections import Counter, deque
from collections.abc import Callable, Sequence

import msgspec

from mspacbot.edition import Edition
from mspacbot.games.deaths import CAUSES, Cause, cause_of_death
from mspacbot.games.results import GameResult
from mspacbot.loop import Step
from mspacbot.model import Phase, World
from mspacbot.tracking.tracks import separation

SOURCES = ("dots", "pills", "ghosts", "fruit")
LAST_FRAMES = 300  # kept before a death
_PILL_POINTS, _FIRST_GHOST_POINTS = 50, 200
_FRUIT_REACH = 14  # pixels


class Death(msgspec.Struct, frozen=True):
    frame: int
    level: int
    cause: Cause
    recording: str | None = None


class Breakdown(msgspec.Struct):
    points: Counter[str] = msgspec.field(default_factory=Counter)
    level_frames: dict[int, int] = {}
    """For the levels that she finished."""
    ghosts_eaten: int = 0
    deaths: list[Death] = []


class ExplainedResult(GameResult, frozen=True, kw_only=True):
    breakdown: Breakdown
    unsaved: str = ""
    """Why a death could not be recorded."""


KeepDeath = Callable[[Sequence[Step], int, Cause], str | None]
"""Saves the last steps, given the frame and the cause, and says where."""


class Bookkeeper:
    """Watches the steps of one game."""

    def __init__(self, edition: Edition, delay: float | None, keep_death: KeepDeath) -> None:
        self._delay = delay
        self._edition, self._keep_death = edition, keep_death
        self._last: deque[Step] = deque(maxlen=LAST_FRAMES)
        self._frame = self._level_began = 0
        self.breakdown = Breakdown()

    def see(self, step: Step) -> None:
        world, before = step.world, self._last[-1].world if self._last else step.world
        self._last.append(step)
        self._frame += step.frame.elapsed
        if world.score > before.score:
            self._credit(world.score - before.score, before)
        elif 0 < world.score < before.score:  # blended pictures may show a ghost's points too high at first
            self.breakdown.points["ghosts"] -= before.score - world.score
        if world.level == before.level + 1:
            self.breakdown.level_frames[before.level] = self._frame - self._level_began
            self._level_began = self._frame
        over = world.phase in (Phase.LIFE_LOST, Phase.GAME_OVER) or step.frame.ended
        if over and before.phase is Phase.PLAYING:
            cause = cause_of_death(self._last, self._delay)
            recording = self._keep_death(self._last, self._frame, cause)
            self.breakdown.deaths.append(Death(self._frame, before.level, cause, recording))

    def _credit(self, gain: int, before: World) -> None:
        points, small = self.breakdown.points, gain % 100
        points["pills"] += small // _PILL_POINTS * _PILL_POINTS
        points["dots"] += small % _PILL_POINTS
        gain -= small
        prize, her, fruit = self._edition.prize_points[before.prize], before.pacman, before.fruit
        by_fruit = (
            before.maze and her and fruit and separation(before.maze, *her[:2], *fruit[:2]) < _FRUIT_REACH
        )
        if gain >= prize and (by_fruit or not before.edible_frames):
            points["fruit"] += prize
            gain -= prize
        points["ghosts"] += gain
        self.breakdown.ghosts_eaten += (gain // _FIRST_GHOST_POINTS).bit_count()


class Totals(msgspec.Struct, frozen=True):
    points: dict[str, float]
    """In the mean game."""
    frames_per_level: dict[int, float]
    ghosts_per_pill: float
    deaths: dict[str, int]
    points_per_10k_frames: float
    deaths_per_10k_frames: float
    by_game: list[Breakdown]


def add_up(results: Sequence[ExplainedResult]) -> Totals:
    games = [result.breakdown for result in results]
    points = sum((game.points for game in games), Counter[str]())
    causes = Counter(death.cause for game in games for death in game.deaths)
    levels = sorted({level for game in games for level in game.level_frames})
    times = {level: [g.level_frames[level] for g in games if level in g.level_frames] for level in levels}
    spells = max(sum(result.frames for result in results), 1) / 10_000
    pills = max(points["pills"] / _PILL_POINTS, 1)
    return Totals(
        points={source: round(points[source] / len(games), 1) for source in SOURCES},
        frames_per_level={level: round(sum(each) / len(each), 1) for level, each in times.items()},
        ghosts_per_pill=round(sum(game.ghosts_eaten for game in games) / pills, 2),
        deaths={cause: causes[cause] for cause in CAUSES},
        points_per_10k_frames=round(sum(result.score for result in results) / spells, 1),
        deaths_per_10k_frames=round(causes.total() / spells, 3),
        by_game=games,
    )
