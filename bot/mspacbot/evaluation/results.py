"""A game's result, and the watchers that add it up."""

import msgspec

from mspacbot.editions import find_edition
from mspacbot.editions.edition import Edition
from mspacbot.evaluation.fitness import FitnessWatcher, net, pace, per_life
from mspacbot.evaluation.health import HealthWatcher
from mspacbot.evaluation.timing import Timing
from mspacbot.loop import End, Game, Limits, Step
from mspacbot.model import IN_PLAY, Phase

_BLAME_FRAMES = 90  # A life lost this soon after a disturbance is not the agent's doing.


class GameResult(msgspec.Struct, frozen=True, kw_only=True):
    seed: int
    score: int
    level: int
    frames: int
    end: End
    steps: int
    """Handa's fitness: frames in which she could move, up to the last point that she scored."""
    levels: float
    """Gallagher and Ryan's fitness."""
    step_ms: dict[str, float] = msgspec.field(default_factory=lambda: {"p50": 0.0, "p99": 0.0})
    fps: float | None = None
    """The different pictures that the bot saw in a second of play."""
    delay: float | None = None
    disturbed: bool = False
    """A life was lost while the game could not be seen or steered."""
    out_of_time: bool = False
    """The limit of --seconds ended the game."""
    score_seen: bool = True
    """False if the score was never read from the screen."""
    pace: float = 0.0
    per_life: float = 0.0
    net: float = 0.0
    """This, `pace` and `per_life` are fitnesses. The functions of those names define them."""
    simulated: bool = False

    @property
    def cut_short(self) -> bool:
        return self.end not in ("game_over", "cleared", "last_level")

    def with_fitnesses(self, points: int, deaths: int, limits: Limits, edition: Edition) -> "GameResult":
        """Return the result with `pace`, `per_life` and `net`. `points` leaves out the luck of the fruit."""
        return msgspec.structs.replace(
            self,
            pace=pace(points, self.frames, limits, self.end == "cleared"),
            per_life=per_life(points, deaths, self.end == "game_over"),
            net=net(points, self.frames, deaths, self.end, edition),
        )


class _Disturbance:
    def __init__(self) -> None:
        self._since_trouble, self.cost_a_life = _BLAME_FRAMES, False

    def see(self, step: Step) -> None:
        self._since_trouble = 0 if step.waiting else self._since_trouble + step.frame.elapsed
        if self._since_trouble < _BLAME_FRAMES and (before := step.before):
            dead = step.world.phase in (Phase.LIFE_LOST, Phase.GAME_OVER) or step.world.lives < before.lives
            self.cost_a_life |= dead and before.phase in IN_PLAY


class ResultWatcher:
    """Watches every step of a game, and then gives its `GameResult`."""

    def __init__(self, game: Game) -> None:
        self._edition = edition = find_edition(game.connection.edition)
        self._game, self._health = game, HealthWatcher(game.connection)
        self._fitnesses, self._timing, self._disturbance = FitnessWatcher(edition), Timing(), _Disturbance()
        self._delay: float | None = None
        self._simulated = False

    def see(self, step: Step) -> None:
        if self._game.started:
            self._delay = step.delay
            self._fitnesses.see(step)
            self._simulated = step.frame.game is not None
            if not self._simulated:  # A simulated game has no pictures and no keys.
                self._timing.see(step)
                self._disturbance.see(step)
                self._health.see(step)

    def result(self) -> GameResult:
        game, points = self._game, self._fitnesses.points.by_level.total()
        return GameResult(
            seed=game.seed,
            score=game.world.score,
            level=game.world.level,
            frames=game.frames,
            end=game.end or "fault",
            steps=self._fitnesses.steps,
            levels=self._fitnesses.levels,
            step_ms={"p50": self._timing.latency_ms(0.5), "p99": self._timing.latency_ms(0.99)},
            fps=self._timing.rate.overall,
            delay=None if self._delay is None else round(self._delay, 1),
            disturbed=self._disturbance.cost_a_life,
            out_of_time=game.out_of_time,
            score_seen=game.world.score_seen,
            simulated=self._simulated,
        ).with_fitnesses(points, self._fitnesses.deaths, game.limits, self._edition)
