"""Where the native picture lies on the screen, and how to get it back."""

import math
from typing import Annotated, NamedTuple

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

Position = Annotated[float, msgspec.Meta(ge=-100_000, le=100_000)]
Extent = Annotated[float, msgspec.Meta(ge=16, le=100_000)]


class Box(NamedTuple):
    """A rectangle of whole screen pixels."""

    left: int
    top: int
    width: int
    height: int

    def clipped_to(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right = min(self.left + self.width, other.left + other.width)
        bottom = min(self.top + self.height, other.top + other.height)
        return Box(left, top, max(right - left, 0), max(bottom - top, 0))

    @property
    def area(self) -> int:
        return self.width * self.height


class Viewport(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    x: Position
    y: Position
    width: Extent
    height: Extent
    striped: bool = False
    """The picture has scanlines, so each native row is averaged over its height."""

    @property
    def box(self) -> Box:
        left, top = round(self.x), round(self.y)
        return Box(left, top, round(self.x + self.width) - left, round(self.y + self.height) - top)

    def placed(self, left: float, top: float, scale: float = 1.0) -> "Viewport":
        """Return this rectangle as it is after its screenshot is scaled and moved to (left, top)."""
        x, y = left + self.x * scale, top + self.y * scale
        return Viewport(x, y, self.width * scale, self.height * scale, self.striped)


class Sampler:
    """Turns screenshots of one size into native pictures. What lies outside them is black."""

    def __init__(self, viewport: Viewport, native_size: tuple[int, int]) -> None:
        columns, rows = native_size
        row_height = viewport.height / rows
        self._size = native_size
        lines = rows * (math.ceil(row_height) * 2 if viewport.striped else 1)
        xs = np.floor(viewport.x + (np.arange(columns) + 0.5) * viewport.width / columns)
        ys = np.floor(viewport.y + (np.arange(lines) + 0.5) * viewport.height / lines)
        self._map = np.dstack(np.meshgrid(xs, ys)).clip(-1, 32_000).astype(np.int16)

    def __call__(self, screenshot: Picture) -> Picture:
        picture = cv2.remap(screenshot, self._map, np.empty(0), cv2.INTER_NEAREST)
        return np.asarray(cv2.resize(picture, self._size, interpolation=cv2.INTER_AREA), np.uint8)
