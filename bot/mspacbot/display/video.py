"""Write pictures as MP4, WebM or GIF, one at a time."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import GifImagePlugin, Image

from mspacbot.capture.footage import quieten_opencv
from mspacbot.errors import BadInput, WriteFailed
from mspacbot.files.writing import replacing, writing_to
from mspacbot.model import Picture

_GAME_FRAMES_EACH = {".mp4": 2, ".webm": 2, ".gif": 3}  # 30 and 20 a second
FOR_BROWSERS, QUICK = "vp09", "mp4v"
"""Of OpenCV's codecs, browsers play only VP9, which takes as long to encode as the game did to play."""
_CLEAR = 255  # the GIF's transparent colour


class _Gif:
    """Pillow's own writer keeps every frame in memory."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._shown: Picture | None = None

    def write(self, picture: Picture) -> None:
        image = Image.fromarray(picture).quantize(_CLEAR, Image.Quantize.FASTOCTREE)
        if self._shown is None:
            self._file.writelines(GifImagePlugin.getheader(image.copy(), info={"loop": 0, "duration": 50})[0])
        else:
            image.paste(_CLEAR, mask=Image.fromarray((picture == self._shown).all(axis=2)))
        palette = image.getpalette() or []
        image.putpalette(palette + [0] * (768 - len(palette)))
        self._shown = picture
        self._file.writelines(
            GifImagePlugin.getdata(
                image, duration=50, disposal=1, transparency=_CLEAR, include_color_table=True
            )
        )

    def close(self) -> None:
        with self._file:
            self._file.write(b";")


@contextmanager
def _without_standard_error() -> Iterator[None]:
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class _Film:
    def __init__(self, path: Path, codec: str, rate: float, first: Picture) -> None:
        quieten_opencv()
        with _without_standard_error():  # OpenCV complains that WebM has no tag for the codec, and goes on
            self._video = cv2.VideoWriter(
                str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), rate, first.shape[1::-1]
            )
        if not self._video.isOpened():
            raise OSError("the disk may be full, or this OpenCV lacks the codec")

    def write(self, picture: Picture) -> None:
        self._video.write(np.ascontiguousarray(picture[..., ::-1]))

    def close(self) -> None:
        self._video.release()


def _readable_frames(path: Path) -> int:
    video, count = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG), 0
    while video.grab():
        count += 1
    video.release()
    return count


class VideoFile:
    """`path` is replaced only by a video that is known to be whole."""

    def __init__(self, path: Path, codec: str = FOR_BROWSERS) -> None:
        suffix = path.suffix.lower()
        if suffix not in _GAME_FRAMES_EACH:
            raise BadInput(f"Cannot tell a format from the name {path}. End it in .webm, .mp4 or .gif.")
        if not path.parent.is_dir() or path.is_dir() or not os.access(path.parent, os.W_OK):
            raise BadInput(f"Cannot write {path}. Choose a file in a folder that exists and is writable.")
        self._path, self._codec, self._each = path, codec, _GAME_FRAMES_EACH[suffix]
        self._owed, self._frames = self._each - 1, 0
        self._cleanup = ExitStack()
        with writing_to(f"a draft of {path} in the temporary folder"):
            self._draft = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()), "draft" + suffix)
        self._writer: _Gif | _Film | None = None

    def show(self, elapsed: int, draw: Callable[[], Picture]) -> None:
        """After this many of the game's frames. Only the pictures that are kept get drawn."""
        repeats, self._owed = divmod(self._owed + min(elapsed, 60), self._each)
        if not repeats:
            return
        picture, draft = draw(), self._draft
        with self._drafting():
            if self._writer is None:
                self._writer = (
                    _Gif(draft)
                    if draft.suffix == ".gif"
                    else _Film(draft, self._codec, 60 / self._each, picture)
                )
            for _ in range(repeats):
                self._writer.write(picture)
        self._frames += repeats

    def _close_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WriteFailed(
                f"Cannot make {self._path}: its draft in {self._draft.parents[1]} is not whole "
                f"({error.strerror or error}). What was there is kept. "
                "Make room, or set TMPDIR to another disk."
            ) from error

    def finish(self) -> None:
        with self._drafting():
            self._close_writer()
            # OpenCV does not tell when a write fails.
            if self._draft.suffix != ".gif" and _readable_frames(self._draft) != self._frames:
                raise OSError("the disk may be full")
        with replacing(self._path) as file, self._draft.open("rb") as draft:
            shutil.copyfileobj(draft, file)

    def close(self) -> None:
        with self._cleanup, suppress(OSError):  # a draft that is thrown away need not be whole
            self._close_writer()
