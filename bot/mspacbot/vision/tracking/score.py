"""The game's score, from a counter that may be misread and that rolls over."""

_ROLL_OVER = 1_000_000
_SMALL_MEALS = (0, 10, 50, 60)
_MEAL_HUNDREDS = (0, 1, 2, 4, 5, 7, 8, 10, 16, 20, 50)
_MOST_POINTS_AT_ONCE, _MOST_POINTS_A_FRAME = 6000, 20


def _is_meal(points: int) -> bool:
    hundreds, small = divmod(points, 100)
    return hundreds in _MEAL_HUNDREDS and small in _SMALL_MEALS


class ScoreKeeper:
    """Keeps the score. A torn picture mixes digits, so a reading that no meal explains must come twice."""

    def __init__(self) -> None:
        self.start_over()

    def start_over(self) -> None:
        self.total = 0
        self.shown: int | None = None
        """What the counter is believed to show. None until it has been read."""
        self._last_read: int | None = None
        self._frames_unread = 0

    @property
    def seen(self) -> bool:
        return self.shown is not None

    def update_from(self, read: int | None, elapsed: int) -> None:
        doubted, self._last_read = self._last_read, read
        self._frames_unread += elapsed
        if read is None:
            return
        if read != self.shown:
            change = read - (self.shown or 0)
            gain = self._across_the_roll_over(change)
            # Digits that are hidden on the left look like a roll-over by whole thousands.
            explained = _is_meal(gain) and (gain == change or gain % 1000 != 0)
            if not (explained or read == doubted or self.shown is None):
                return
            self.shown, self.total = read, self.total + gain
        self._frames_unread = 0

    def _across_the_roll_over(self, change: int) -> int:
        """Return the points that a change of the counter stands for.

        A fall is a roll-over if she could have earned the difference in the time. A roll-over that was
        misread is undone in the same way.
        """
        most = _MOST_POINTS_AT_ONCE + _MOST_POINTS_A_FRAME * self._frames_unread
        if 0 < change + _ROLL_OVER <= min(most, _ROLL_OVER // 2):
            return change + _ROLL_OVER
        if self.total >= _ROLL_OVER and 0 < _ROLL_OVER - change <= min(most, _ROLL_OVER // 2):
            return change - _ROLL_OVER
        return change
