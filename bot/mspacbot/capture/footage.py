"""Native pictures from a video, an image or a folder of images, of the game alone or a whole desktop."""

import itertools
import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted, ns
from PIL import Image, ImageSequence, UnidentifiedImageError

from mspacbot.capture.footage_timing import time_scale
from mspacbot.editions import EDITIONS
from mspacbot.errors import BadInput
from mspacbot.model import Picture, Scene
from mspacbot.vision.editions import VISION
from mspacbot_calibration import Calibration, GameNotFound, Viewport, calibrate
from mspacbot_calibration.errors import AnotherPort
from mspacbot_calibration.viewport import Sampler

MAX_PIXELS = 50_000_000
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".flv", ".ogv", ".wmv")
_FRAME_RATE = 60
# These count frames. The black screens between games last 27 s.
_SEARCH_EVERY, _SEARCH_FOR = 30, 40 * _FRAME_RATE

Shot = tuple[Picture, float]
"""A picture of any size, and the game frames for which it is shown."""


def _refuse_if_huge(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise BadInput(
            f"{path} is {width}x{height}, over the limit of 50 million pixels. Crop it to the game."
        )


def image_shots(path: Path) -> Iterator[Shot]:
    """Yield each frame of an image. Alpha is dropped, because screen grabbers often leave it at 0."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(path, formats=("PNG", "JPEG", "GIF", "BMP", "WEBP"))
        with image:
            for frame in ImageSequence.Iterator(image):
                _refuse_if_huge(path, *frame.size)
                pixels = np.array(frame.convert("RGBA"))[..., :3].copy()
                yield pixels, frame.info.get("duration", 0) * _FRAME_RATE / 1000 or 1
    except BadInput:
        raise
    except Image.DecompressionBombError as error:
        raise BadInput(f"{path} is over the limit of 50 million pixels. Crop it to the game.") from error
    except UnidentifiedImageError as error:
        raise BadInput(
            f"{path} is not a PNG, JPEG or GIF image, nor named as a video. Check the path."
        ) from error
    except (OSError, ValueError, SyntaxError, IndexError, EOFError) as error:
        raise BadInput(
            f"Cannot read the image {path}: {getattr(error, 'strerror', None) or error}."
        ) from error


def _quieten_opencv() -> None:
    """Silence OpenCV's log, since the bot reports what is wrong with a video in its own words."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # The function moved in OpenCV 4.13.


def _video_shots(path: Path) -> Iterator[Shot]:
    _quieten_opencv()
    # FFmpeg is given a stream, because it would take some file names for addresses or patterns.
    with path.open("rb") as file:
        video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        try:
            _refuse_if_huge(
                path, int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
            )
            rate = video.get(cv2.CAP_PROP_FPS)
            more, picture = video.read()
            if not more:
                raise BadInput(
                    f"{path} is damaged, or is not a video that OpenCV can read. Convert it to MP4."
                )
            while more:
                yield (
                    np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), np.uint8),
                    _FRAME_RATE / rate if rate >= 1 else 1,
                )
                more, picture = video.read()
        finally:
            video.release()


def _shots(source: Path) -> Iterator[Shot]:
    if source.is_dir():
        images = [
            p for p in source.iterdir() if p.suffix.lower() in _IMAGE_SUFFIXES and not p.name.startswith(".")
        ]
        if not images:
            raise BadInput(f"{source} holds neither a recording nor any images. Check the path.")
        return itertools.chain.from_iterable(map(image_shots, natsorted(images, alg=ns.PATH | ns.IGNORECASE)))
    return (
        _video_shots(source)
        if source.suffix.lower() in _VIDEO_SUFFIXES and source.is_file()
        else image_shots(source)
    )


def _native_edition(shot: Picture) -> str | None:
    return next((name for name, edition in EDITIONS.items() if shot.shape[1::-1] == edition.size), None)


def _is_readable(picture: Picture, edition: str) -> bool:
    detection = VISION[edition].new_reader({}).read(picture)
    return detection.scene is not Scene.UNREADABLE and (
        detection.scene is not Scene.BLACK or detection.panel.prize is not None
    )


def _locate(shot: Picture, edition: str | None) -> Calibration:
    if (native := _native_edition(shot)) and edition in (None, native):
        try:
            calibrate(shot, native)
        except AnotherPort:
            raise
        except GameNotFound:
            pass  # A native picture needs no maze to be placed by.
        return Calibration(native, Viewport(0, 0, *EDITIONS[native].size), {})
    try:
        return calibrate(shot, edition)
    except AnotherPort:
        raise
    except GameNotFound:
        height, width = shot.shape[:2]
        for name, each in EDITIONS.items():
            if edition in (None, name) and VISION[name].may_fill_image(width, height):
                whole = Calibration(name, Viewport(0, 0, width, height), {}, rough=True)
                if _is_readable(Sampler(whole.viewport, each.size)(shot), name):
                    return whole
        raise


def find_footage(source: Path, edition: str | None = None) -> Calibration:
    """Look ahead for the game, so that black screens before it can be read as well."""
    problem = ""
    for index, (shot, _) in enumerate(itertools.islice(_shots(source), _SEARCH_FOR)):
        if source.is_dir() or index < 4 or index % _SEARCH_EVERY == 0:
            try:
                return _locate(shot, edition)
            except GameNotFound as error:
                problem = problem or str(error)
    raise GameNotFound(f"{source}: {problem}")


def _native_shots(source: Path, found: Calibration) -> Iterator[Shot]:
    edition = EDITIONS[found.edition]
    sampler, reader, wait = Sampler(found.viewport, edition.size), VISION[edition.name].new_reader({}), 0
    for shot, duration in _shots(source):
        picture, wait = shot, wait - 1
        if _native_edition(shot) != edition.name:
            picture = sampler(shot)
            # The window may have moved. The fruit icon shows a smaller move than the walls do.
            seen = reader.read(picture) if wait <= 0 else None
            if seen and (found.rough or seen.board is None or seen.panel.prize is None):
                wait = 0 if source.is_dir() else _SEARCH_EVERY
                with suppress(GameNotFound):
                    found = _locate(shot, edition.name)
                    sampler = Sampler(found.viewport, edition.size)
                    picture, wait = sampler(shot), wait * found.rough
        yield picture, duration


def read_footage(source: Path, found: Calibration | None = None) -> Iterator[tuple[Picture, int]]:
    """Yield each native picture, with the game frames since the one before."""
    found = found or find_footage(source)
    shots, opening = itertools.tee(_native_shots(source, found))
    scale, owed = time_scale(opening, EDITIONS[found.edition]), 1.0
    del opening  # Otherwise `tee` would keep every picture.
    for picture, duration in shots:
        elapsed = max(round(owed), 1)
        owed = max(owed - elapsed, -1) + duration * scale
        yield picture, elapsed


def picture_at(source: Path, seconds: float) -> int:
    """Return the number of the picture that is shown at that time. Past the end, return their count."""
    ends = itertools.accumulate(duration for _, duration in _shots(source))
    return sum(1 for _ in itertools.takewhile(lambda end: end <= seconds * _FRAME_RATE + 1e-6, ends))
