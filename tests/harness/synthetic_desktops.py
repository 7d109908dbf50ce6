"""Made-up desktops with the game at a known place: any scale, wallpaper, colours and compression."""

from collections.abc import Sequence

import cv2
import numpy as np

from harness.distortions import display_profile, smear
from mspacbot.model import Picture
from mspacbot_calibration import Viewport

SIZE = (1920, 1200)


def _wallpaper(rng: np.random.Generator) -> Picture:
    """Return a wallpaper that is plain, cloudy, noisy, or in the maze's own two colours."""
    kind = rng.integers(6)
    if kind < 3:
        return np.full(
            (*SIZE[::-1], 3), (rng.integers(0, 256, 3), (0, 28, 136), (228, 111, 111))[kind], np.uint8
        )
    grain = (200, 30, 3)[kind - 3]
    blotches = rng.integers(0, 256, (SIZE[1] // grain, SIZE[0] // grain, 3), np.uint8)
    return np.asarray(cv2.resize(blotches, SIZE, interpolation=cv2.INTER_CUBIC), np.uint8)


def make_desktop(native: Picture, seed: int) -> tuple[Picture, tuple[int, int, int, int]]:
    rng = np.random.default_rng(seed)
    desktop = _wallpaper(rng)
    rows, columns = native.shape[:2]
    down = rng.uniform(1.5, 1050 / rows)
    stretch = rng.uniform(1, 2.2) if columns == 160 else rng.choice((1, 27 / 28))  # the arcade's 3:4
    width, height = round(columns * down * stretch), round(rows * down)
    x, y = int(rng.integers(SIZE[0] - width)), int(rng.integers(SIZE[1] - height))
    picture = smear()(native) if rng.random() < 0.25 else native
    method = (cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_CUBIC)[rng.integers(3)]
    game = cv2.resize(picture, (width, height), interpolation=method).astype(np.float32)
    if down > 2 and rng.random() < 0.3:
        game *= (0.75 + 0.25 * np.cos(2 * np.pi * (np.arange(height) / down - 0.25)))[:, None, None]
    desktop[y : y + height, x : x + width] = (game * rng.uniform(0.85, 1.1, 3)).clip(0, 255)
    if rng.random() < 0.3:
        desktop = display_profile()(desktop)
    if rng.random() < 0.4:
        packed = cv2.imencode(
            ".jpg", desktop[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 95)))
        )[1]
        desktop = np.ascontiguousarray(
            np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)[..., ::-1]
        )
    return desktop, (x, y, width, height)


def worst_edge(found: Viewport, truth: Sequence[float], size: tuple[int, int] = (160, 210)) -> float:
    """How far out the worst of the four edges is, in native pixels."""
    x, y, width, height = truth
    across = max(abs(found.x - x), abs(found.x + found.width - x - width)) * size[0] / width
    down = max(abs(found.y - y), abs(found.y + found.height - y - height)) * size[1] / height
    return max(across, down)
