"""Which level is being played: as far as the maze and the fruit tell, and otherwise by counting."""

from mspacbot.editions.atari import facts
from mspacbot.model import Phase


class LevelCounter:
    """For one game."""

    def __init__(self) -> None:
        self.level = 1
        self._maze = 0
        self._prize_seen: int | None = None  # games of one to three ghosts show bears in the fruit's place
        self._cleared = False

    def see(self, maze: int, prize: int | None) -> None:
        self._maze = maze
        if prize is not None:
            self._prize_seen = prize

    def follow(self, phase: Phase) -> None:
        if phase is Phase.LEVEL_CHANGE:
            self._cleared = True
        elif phase is not Phase.LIFE_LOST:  # the cartridge flashes up the first maze as a game ends
            self.level += self._cleared
            self.level, self._cleared = self.in_view, False

    @property
    def in_view(self) -> int:
        """The level that the picture shows, or the one counted where it does not tell."""
        if self.level > facts.LAST_FIXED_LEVEL and self._maze >= 2:
            return self.level
        if self._prize_seen is not None:
            return facts.level_shown(self._maze, self._prize_seen)
        return self.level if (self.level - 1) // 2 == self._maze else 2 * self._maze + 1

    @property
    def prize(self) -> int:
        if self._prize_seen is not None:
            return self._prize_seen
        return min(self.level, facts.LAST_FIXED_LEVEL) - 1
