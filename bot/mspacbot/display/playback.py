"""Where the viewer is in a replay, and what its keys do."""

from mspacbot.display.timeline import Timeline

_SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)
_LEAD_IN = 120  # frames that are shown before a death
_SKIP = 600
_LAST_LOOK = 2  # seconds on the final frame

KEYS = (
    "Space pause   Left, Right step   Down, Up speed   N, P next, previous death   PgUp, PgDn 10 s   Esc quit"
)


class Playback:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._frames, self._speed = timeline, 0.0, _SPEEDS.index(1)
        self._seconds_at_end, self._touched, self._notice = 0.0, False, ""
        self.paused = self.seeking_death = False

    @property
    def index(self) -> int:
        return self._timeline.index_at(self._frames)

    @property
    def is_over(self) -> bool:
        """A viewer that nobody has touched closes by itself."""
        return self._seconds_at_end > _LAST_LOOK and not self._touched

    @property
    def state(self) -> str:
        if self.seeking_death:
            return "looking for the next death"
        if self._notice or self.paused or self._seconds_at_end:
            return self._notice or ("paused" if self.paused else "the end")
        speed = _SPEEDS[self._speed]
        if speed < 1:
            return f"playing at 1/{1 / speed:.0f} speed"
        return "playing" if speed == 1 else f"playing at {speed} times the speed"

    def go_to(self, index: int) -> None:
        self._touched, self._seconds_at_end, self._notice, self.seeking_death = True, 0, "", False
        self._frames = self._timeline.clock[min(max(index, 0), len(self._timeline) - 1)]

    def press(self, key: str) -> None:
        """Act on a key, which is given by pygame's name for it."""
        timeline, index, at_end = self._timeline, self.index, self._seconds_at_end > 0
        self.go_to(index)
        match key:
            case "space" if at_end and not self.paused:
                self.go_to(0)
            case "space":
                self.paused = not self.paused
            case "left" | "right":
                self.paused = True
                self.go_to(index + (1 if key == "right" else -1))
            case "down" | "up":
                self._speed = min(max(self._speed + (1 if key == "up" else -1), 0), len(_SPEEDS) - 1)
            case "page up" | "page down":
                self.go_to(timeline.index_at(self._frames + (_SKIP if key == "page down" else -_SKIP)))
            case "home" | "end":
                self.go_to(0 if key == "home" else len(timeline))
            case "n":
                self.seeking_death = True
            case "p":
                earlier = (start for start in self._before_deaths() if start < index - _LEAD_IN // 2)
                self.go_to(max(earlier, default=0))

    def _before_deaths(self) -> list[int]:
        timeline = self._timeline
        return [timeline.index_at(timeline.clock[death] - _LEAD_IN) for death in timeline.deaths]

    def advance(self, seconds: float) -> None:
        timeline = self._timeline
        if self.seeking_death:
            self._seek_death()
        elif not self.paused:
            self._frames = min(self._frames + seconds * 60 * _SPEEDS[self._speed], timeline.clock[-1])
            if timeline.is_searched and self._frames == timeline.clock[-1]:
                self._seconds_at_end += seconds

    def _seek_death(self) -> None:
        """Go to a little before the next death, or from there to the death itself."""
        for start, death in zip(self._before_deaths(), self._timeline.deaths, strict=True):
            if death > self.index:
                self.go_to(start if start > self.index else death)
                return
        if self._timeline.is_searched:
            self.seeking_death, self._notice = False, "no more deaths"
