"""Write pictures as MP4, WebM or GIF, one at a time."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import cast

from PIL import GifImagePlugin, Image

from mspacbot.errors import BadInput, WriteFailed
from mspacbot.files.writing import replacing, writing_to
from mspacbot.model import Picture

_GAME_FRAMES_EACH = {".mp4": 2, ".webm": 2, ".gif": 3}  # 30 and 20 a second
_CODECS = {  # browsers play both, and these settings encode faster than the game runs
    ".mp4": ("libx264", {"preset": "veryfast", "crf": "18"}),
    ".webm": ("libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "24", "b": "0"}),
}
_CLEAR = 255  # the GIF's transparent colour


class _Gif:
    """Writes a GIF frame by frame, because Pillow's own writer keeps every frame in memory."""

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
        frame = {"duration": 50, "disposal": 1, "transparency": _CLEAR, "include_color_table": True}
        self._file.writelines(GifImagePlugin.getdata(image, (0, 0), **frame))

    def close(self) -> None:
        with self._file:
            self._file.write(b";")


class _Film:
    def __init__(self, path: Path, rate: int, first: Picture) -> None:
        import av  # it is slow to load, and most commands write no video

        self._new_frame = av.VideoFrame.from_ndarray
        # An MP4's index goes first, so that a browser can play it while it downloads.
        flags = {"movflags": "+faststart"} if path.suffix == ".mp4" else {}
        self._file = av.open(str(path), "w", options=flags)
        codec, options = _CODECS[path.suffix]
        self._stream = cast("av.VideoStream", self._file.add_stream(codec, rate, options))
        self._stream.height, self._stream.width = first.shape[:2]
        self._stream.pix_fmt = "yuv420p"
        self._stream.thread_count = 1  # a clip is saved while the game goes on

    def write(self, picture: Picture) -> None:
        self._file.mux(self._stream.encode(self._new_frame(picture, "rgb24")))

    def close(self) -> None:
        with self._file:
            self._file.mux(self._stream.encode())


class VideoFile:
    """A video that is written to a draft, and replaces `path` only once it is whole."""

    def __init__(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix not in _GAME_FRAMES_EACH:
            raise BadInput(f"Cannot tell a format from the name {path}. End it in .webm, .mp4 or .gif.")
        if not path.parent.is_dir() or path.is_dir() or not os.access(path.parent, os.W_OK):
            raise BadInput(f"Cannot write {path}. Choose a file in a folder that exists and is writable.")
        self._path, self._each = path, _GAME_FRAMES_EACH[suffix]
        self._owed = self._each - 1
        self._cleanup = ExitStack()
        with writing_to(f"a draft of {path} in the temporary folder"):
            self._draft = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()), "draft" + suffix)
        self._writer: _Gif | _Film | None = None

    def show(self, elapsed: int, draw: Callable[[], Picture]) -> None:
        """Add a picture that came after `elapsed` frames. `draw` is called only if the video needs it."""
        repeats, self._owed = divmod(self._owed + min(elapsed, 60), self._each)
        if not repeats:
            return
        picture, draft = draw(), self._draft
        with self._drafting():
            if self._writer is None:
                is_gif = draft.suffix == ".gif"
                self._writer = _Gif(draft) if is_gif else _Film(draft, 60 // self._each, picture)
            for _ in range(repeats):
                self._writer.write(picture)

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
        with replacing(self._path) as file, self._draft.open("rb") as draft:
            shutil.copyfileobj(draft, file)

    def close(self) -> None:
        with self._cleanup, suppress(OSError):  # a draft that is thrown away need not be whole
            self._close_writer()
