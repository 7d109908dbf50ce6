"""A torn or blended picture mixes digits, so a score that no meal explains must be read twice."""

_SMALL_MEALS = (0, 10, 50, 60)
_HUNDREDS = (0, 1, 2, 4, 5, 7, 8, 10, 16, 20, 50)


class ScoreKeeper:
    def __init__(self) -> None:
        self._score: int | None = None
        self._last_read: int | None = None

    def believe(self, read: int | None) -> int:
        doubted, self._last_read = self._last_read, read
        if read is not None:
            hundreds, small = divmod(read - (self._score or 0), 100)
            if (
                self._score is None
                or read in (doubted, 0)
                or (hundreds in _HUNDREDS and small in _SMALL_MEALS)
            ):
                self._score = read
        return self._score or 0
