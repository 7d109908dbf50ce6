"""Work out where a game's points came from and how its lives were lost, from what the bot saw."""

from collections import Counter, deque
from collections.abc import Callable, Sequence

import msgspec

from mspacbot.editions.edition import Edition
from mspacbot.evaluation.deaths import CAUSES, LAST_FRAMES, Cause, cause_of_death, loses_life
from mspacbot.evaluation.points import SOURCES, PointsWithoutLuck, split_gain
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.rule_counts import RuleCounter, RuleCounts, shares
from mspacbot.loop import Step
from mspacbot.model import FIRST_GHOST_POINTS, IN_PLAY, PILL_POINTS, Phase


class Death(msgspec.Struct, frozen=True):
    frame: int
    level: int
    cause: Cause
    recording: str | None = None
    x: float = 0
    y: float = 0
    """Where she was last seen, in the native picture."""


class Breakdown(msgspec.Struct):
    edition: str
    points: Counter[str] = msgspec.field(default_factory=Counter)
    level_frames: dict[int, int] = {}
    """The frames that each finished level took."""
    level_points: Counter[int] = msgspec.field(default_factory=Counter)
    """The points of each level, without the luck of the fruit."""
    ghosts_eaten: int = 0
    deaths: list[Death] = []
    rules: RuleCounts = msgspec.field(default_factory=RuleCounts)


class ExplainedResult(GameResult, frozen=True, kw_only=True):
    breakdown: Breakdown
    unsaved: str = ""
    """Why a death could not be recorded."""


KeepDeath = Callable[[Sequence[Step], int, Cause], str | None]
"""A function that is given a death's last steps, frame and cause, and returns where it saved them."""


class BreakdownWatcher:
    def __init__(self, edition: Edition, delay: float | None, keep_death: KeepDeath) -> None:
        self._delay = delay
        self._edition, self._keep_death = edition, keep_death
        self._last: deque[Step] = deque(maxlen=LAST_FRAMES)
        self._frame = self._level_began = 0
        self._points = PointsWithoutLuck(edition)
        self._rules = RuleCounter()
        self.breakdown = Breakdown(edition.name, level_points=self._points.by_level, rules=self._rules.counts)

    def see(self, step: Step) -> None:
        world, before = step.world, self._last[-1].world if self._last else step.world
        self._last.append(step)
        self._frame += step.frame.elapsed
        if world.score > before.score:
            points = split_gain(world.score - before.score, before, self._edition)
            self.breakdown.points.update(points)
            self.breakdown.ghosts_eaten += (points["ghosts"] // FIRST_GHOST_POINTS).bit_count()
        elif 0 < world.score < before.score:  # blended pictures may show a ghost's points too high at first
            self.breakdown.points["ghosts"] -= before.score - world.score
        self._points.see(world, before)
        if step.decision and world.phase is Phase.PLAYING:
            self._rules.see(step.decision)
        if world.level == before.level + 1:
            self.breakdown.level_frames[before.level] = self._frame - self._level_began
            self._level_began = self._frame
        if loses_life(step, before):
            cause = cause_of_death(self._last, self._delay)
            recording = self._keep_death(self._last, self._frame, cause)
            worlds = (each.world for each in reversed(self._last))
            x, y, *_ = next((w.pacman for w in worlds if w.phase in IN_PLAY and w.pacman), (0, 0))
            death = Death(self._frame, before.level, cause, recording, round(x, 1), round(y, 1))
            self.breakdown.deaths.append(death)


class Totals(msgspec.Struct, frozen=True):
    points: dict[str, float]
    """The mean points of a game, by source."""
    frames_per_level: dict[int, float]
    ghosts_per_pill: float
    deaths: dict[str, int]
    points_per_10k_frames: float
    deaths_per_10k_frames: float
    rules: dict[str, dict[str, float]]
    by_game: list[Breakdown]


def add_up(results: Sequence[ExplainedResult]) -> Totals:
    games = [result.breakdown for result in results]
    points = sum((game.points for game in games), Counter[str]())
    causes = Counter(death.cause for game in games for death in game.deaths)
    levels = sorted({level for game in games for level in game.level_frames})
    times = {level: [g.level_frames[level] for g in games if level in g.level_frames] for level in levels}
    spans_of_10k = max(sum(result.frames for result in results), 1) / 10_000
    pills = max(points["pills"] / PILL_POINTS, 1)
    return Totals(
        points={source: round(points[source] / len(games), 1) for source in SOURCES},
        frames_per_level={level: round(sum(each) / len(each), 1) for level, each in times.items()},
        ghosts_per_pill=round(sum(game.ghosts_eaten for game in games) / pills, 2),
        deaths={cause: causes[cause] for cause in CAUSES},
        points_per_10k_frames=round(sum(result.score for result in results) / spans_of_10k, 1),
        deaths_per_10k_frames=round(causes.total() / spans_of_10k, 3),
        rules=shares([game.rules for game in games]),
        by_game=games,
    )
