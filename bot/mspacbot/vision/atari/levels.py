"""Tell the level from the maze and the fruit where they show it, and otherwise by counting."""

from mspacbot.editions.atari import facts
from mspacbot.model import Phase


class LevelCounter:
    """Counts the levels of one game."""

    def __init__(self) -> None:
        self.level, self.prize = 1, 0
        self.edible_frames = facts.edible_frames(1)
        """The edible time of the level in view. `level` changes later, when play is about to begin."""
        self._maze, self._in_view = 0, 1
        # This stays None in games of one to three ghosts, which show bears in the fruit's place.
        self._prize_seen: int | None = None
        self._cleared = False

    def see(self, maze: int, prize: int | None) -> None:
        if maze != self._maze or (prize != self._prize_seen and prize is not None):
            self._maze, self._prize_seen = maze, self._prize_seen if prize is None else prize
            self._look_again()

    def follow(self, phase: Phase) -> None:
        if phase is Phase.LEVEL_CHANGE:
            self._cleared = True
        # The cartridge flashes up the first maze as a game ends.
        elif (self._cleared or self.level != self._in_view) and phase is not Phase.LIFE_LOST:
            self.level += self._cleared
            self.level, self._cleared = self._level_in_view(), False
            self._look_again()

    def _look_again(self) -> None:
        self._in_view = self._level_in_view()
        self.edible_frames = facts.edible_frames(self._in_view)
        self.prize = (
            min(self.level, facts.LAST_FIXED_LEVEL) - 1 if self._prize_seen is None else self._prize_seen
        )

    def _level_in_view(self) -> int:
        """Return the level that the picture shows, or the counted one if the picture does not tell."""
        if self.level > facts.LAST_FIXED_LEVEL and self._maze >= 2:
            return self.level
        if self._prize_seen is not None:
            return facts.level_shown(self._maze, self._prize_seen)
        return self.level if (self.level - 1) // 2 == self._maze else 2 * self._maze + 1
