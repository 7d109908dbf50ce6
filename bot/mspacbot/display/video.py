"""Write the overlay as MP4 or GIF, a frame at a time."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import GifImagePlugin, Image

from mspacbot.consoles.footage import quieten_opencv
from mspacbot.display.overlay import SIZE, Slides, render
from mspacbot.errors import BadInput
from mspacbot.loop import Step
from mspacbot.model import Picture
from mspacbot_calibration import WriteFailed
from mspacbot_calibration.writing import replacing, writing_to

_GAME_FRAMES_EACH = {".mp4": 2, ".gif": 3}  # 30 and 20 a second
_CLEAR = 255  # the GIF's transparent colour


class _Gif:
    """Pillow's own writer keeps every frame in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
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


def _readable_frames(path: Path) -> int:
    video, count = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG), 0
    while video.grab():
        count += 1
    video.release()
    return count


class VideoFile:
    """`path` is replaced only by a video that is known to be whole."""

    def __init__(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix not in _GAME_FRAMES_EACH:
            raise BadInput(f"Cannot tell a format from the name {path}. End it in .mp4 or .gif.")
        if not path.parent.is_dir() or path.is_dir() or not os.access(path.parent, os.W_OK):
            raise BadInput(f"Cannot write {path}. Choose a file in a folder that exists and is writable.")
        self._path, self._each, self._slides = path, _GAME_FRAMES_EACH[suffix], Slides()
        self._owed, self._frames = self._each - 1, 0
        self._cleanup = ExitStack()
        with writing_to(f"a draft of {path} in the temporary folder"):
            self._draft = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()), "draft" + suffix)
        self._writer = ExitStack()
        if suffix == ".gif":
            with self._drafting():
                file = self._writer.enter_context(self._draft.open("wb"))
            self._writer.callback(file.write, b";")
            self._write = _Gif(file).write
        else:
            quieten_opencv()
            self._video = cv2.VideoWriter(
                str(self._draft), cv2.VideoWriter.fourcc(*"mp4v"), 60 / self._each, SIZE
            )
            self._writer.callback(self._video.release)
            self._write = self._write_mp4

    def _write_mp4(self, picture: Picture) -> None:
        self._video.write(np.ascontiguousarray(picture[..., ::-1]))

    def show(self, step: Step) -> None:
        self._slides.see(step)
        repeats, self._owed = divmod(self._owed + min(step.frame.elapsed, 60), self._each)
        if repeats:
            picture = render(self._slides.make(step))
            with self._drafting():
                for _ in range(repeats):
                    self._write(picture)
            self._frames += repeats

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
            self._writer.close()
            # OpenCV does not tell when a write fails.
            if self._draft.suffix != ".gif" and _readable_frames(self._draft) != self._frames:
                raise OSError("the disk may be full")
        with replacing(self._path) as file, self._draft.open("rb") as draft:
            shutil.copyfileobj(draft, file)

    def close(self) -> None:
        with self._cleanup, suppress(OSError):  # a draft that is thrown away need not be whole
            self._writer.close()
