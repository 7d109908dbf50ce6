"""What emulators and displays do to the native picture, imitated so that RAM can still be the judge."""

from collections.abc import Callable

import cv2
import numpy as np

from mspacbot.model import Picture

Distortion = Callable[[Picture], Picture]


def blend() -> Distortion:
    """Show the mean of two frames, as MAME does."""
    shown: list[Picture] = []

    def distort(picture: Picture) -> Picture:
        shown[:] = [*shown[-1:], picture]
        return np.asarray(cv2.addWeighted(shown[0], 0.5, picture, 0.5, 0), np.uint8)

    return distort


def phosphor() -> Distortion:
    """Keep the brighter of each channel's new value and half its old one, as Stella does."""
    glow = np.zeros((210, 160, 3), np.uint8)

    def distort(picture: Picture) -> Picture:
        np.maximum(picture, glow // 2, out=glow)
        return glow.copy()

    return distort


def smear() -> Distortion:
    """Blur brightness a little sideways, and colour a lot, as a TV signal does."""

    def distort(picture: Picture) -> Picture:
        luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb))
        planes = [
            cv2.GaussianBlur(luma, (3, 1), 0.55),
            *(cv2.GaussianBlur(plane, (5, 1), 1.1) for plane in chroma),
        ]
        return np.asarray(cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2RGB), np.uint8)

    return distort


def display_profile() -> Distortion:
    """sRGB values as a wide-gamut display stores them, with a change of gamma as well."""
    to_p3 = np.array([[0.822, 0.178, 0.0], [0.033, 0.967, 0.0], [0.017, 0.072, 0.911]], np.float32)
    linear = ((np.arange(256) / 255) ** 2.2).astype(np.float32)

    def distort(picture: Picture) -> Picture:
        return np.asarray(
            255 * cv2.pow(cv2.transform(cv2.LUT(picture, linear), to_p3), 1 / 2.5) + 0.5, np.uint8
        )

    return distort


DISTORTIONS: dict[str, Callable[[], Distortion]] = {
    "none": lambda: lambda picture: picture,
    "blend": blend,
    "phosphor": phosphor,
    "smear": smear,
    "profile": display_profile,
}
