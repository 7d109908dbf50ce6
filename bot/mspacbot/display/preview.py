"""A quick look at any part of a recording, by a bot that has seen only the seconds before it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, islice

from mspacbot.bot import Bot
from mspacbot.capture.recording import CHUNK_FRAMES, Recording
from mspacbot.display.snapshots import Snapshot, SnapshotMaker
from mspacbot.model import Scene
from mspacbot.replay import Replay, replay_recording
from mspacbot.vision.editions import VISION

_DEATH_CHUNKS = 3  # A lost life leaves the game's panel within this many chunks.


class Preview:
    def __init__(self, recording: Recording, new_bot: Callable[[], Bot]) -> None:
        self.recording, self._new_bot = recording, new_bot
        self.steps = recording.steps()
        self._chunks = -(-len(self.steps) // CHUNK_FRAMES)
        self._reader = VISION[recording.header.edition].new_reader(recording.header.colours)
        self._run: Iterator[Snapshot] = iter(())
        self._run_at = -1
        self._snapshots = lru_cache(3)(self._snapshots_of)

    def _replay(self, first_chunk: int) -> Replay:
        chunks = map(self.recording.pictures, range(first_chunk, self._chunks))
        entries = zip(chain.from_iterable(chunks), self.steps[first_chunk * CHUNK_FRAMES :], strict=False)
        return replay_recording(self.recording, self._new_bot(), entries, first_chunk * CHUNK_FRAMES)

    def _snapshots_from(self, chunk: int) -> Iterator[Snapshot]:
        snapshots = SnapshotMaker()
        for moment in self._replay(max(chunk - 1, 0)):
            snapshots.see(moment.step)
            if moment.number >= chunk * CHUNK_FRAMES:
                yield snapshots.make(moment.step, moment.caption + ("   (preview)" if chunk > 1 else ""))

    def _snapshots_of(self, chunk: int) -> list[Snapshot]:
        if chunk != self._run_at:
            self._run = self._snapshots_from(chunk)
        self._run_at = chunk + 1
        return list(islice(self._run, CHUNK_FRAMES))

    def snapshot(self, frame: int) -> Snapshot:
        return self._snapshots(frame // CHUNK_FRAMES)[frame % CHUNK_FRAMES]

    def _lives(self, chunk: int) -> int:
        """Return the spare lives at the start of a chunk, or -1 if no game is on."""
        if chunk == self._chunks:
            return -1
        seen = self._reader.read(self.recording.first_picture(chunk))
        over = seen.board is None or seen.scene is Scene.GAME_OVER or seen.panel.score is None
        return -1 if over else seen.panel.lives

    def deaths(self) -> Iterator[int | None]:
        """Yield the frame of each death, and None after each small piece of work.

        One picture of each chunk is read, and the rest only where a life or the game has gone.
        """
        lives, searched = self._lives(0) if self._chunks else -1, 0
        for chunk in range(1, self._chunks + 1):
            before, lives = lives, self._lives(chunk)
            if lives < before or (before == 0 and lives > 0):  # a new game may follow the last life at once
                for moment in self._replay(max(chunk - _DEATH_CHUNKS - 1, 0)):
                    yield moment.number if moment.death and moment.number >= searched else None
                    if moment.number == chunk * CHUNK_FRAMES:
                        break
                searched = chunk * CHUNK_FRAMES + 1
            yield None
