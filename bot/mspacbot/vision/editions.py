"""Each edition's reader and tracker, by the edition's name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mspacbot.model import Picture, Reader, World
from mspacbot.vision.arcade import pictures as arcade
from mspacbot.vision.arcade.reader import ArcadeReader
from mspacbot.vision.arcade.tracker import ArcadeTracker
from mspacbot.vision.atari import pictures as atari
from mspacbot.vision.atari.flicker_filler import FlickerFiller
from mspacbot.vision.atari.reader import AtariReader
from mspacbot.vision.atari.tracker import AtariTracker
from mspacbot.vision.tracking.tracker import GameTracker
from mspacbot_calibration import Colours


@dataclass(frozen=True, kw_only=True)
class EditionVision:
    new_reader: Callable[[Colours], Reader]
    new_tracker: Callable[[], GameTracker]
    warm_up_pictures: Callable[[], Iterable[Picture]]
    """Pictures that take the reader through all its kernels. The last shows a maze."""
    may_fill_image: Callable[[int, int], bool]
    """Whether an image of this width and height, with nothing in it to locate, may be the picture alone."""
    looks_bgr: Callable[[Picture], bool | None]
    """Whether a picture of the maze has red and blue swapped. None if it does not tell."""
    new_flicker_filler: Callable[[], Callable[[Picture, World], Picture]] | None = None
    """Makes a function that is given a video's pictures in turn, and draws in what flicker has left out."""


VISION = {
    "atari": EditionVision(
        new_reader=AtariReader,
        new_tracker=AtariTracker,
        warm_up_pictures=atari.warm_up_pictures,
        may_fill_image=atari.may_fill_image,
        looks_bgr=atari.looks_bgr,
        new_flicker_filler=FlickerFiller,
    ),
    "arcade": EditionVision(
        new_reader=ArcadeReader,
        new_tracker=ArcadeTracker,
        warm_up_pictures=arcade.warm_up_pictures,
        may_fill_image=arcade.may_fill_image,
        looks_bgr=arcade.looks_bgr,
    ),
}
