"""Read digits and icons by template matching."""

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.model import Picture
from mspacbot_calibration.fitting import standardised


class Glyphs:
    """A set of masks, each kept sharp and smeared sideways, as TV filters smear them."""

    def __init__(self, masks: NDArray[np.bool_ | np.float64]) -> None:
        self._count = len(masks)
        sharp = np.pad(masks.astype(np.float32), ((0, 0), (0, 0), (1, 0)))
        smeared = [
            cv2.GaussianBlur(mask, (5, 1), sigma, borderType=cv2.BORDER_CONSTANT)
            for sigma in (0.6, 1.0)
            for mask in sharp
        ]
        self._templates = standardised(np.array([*sharp, *smeared]))
        self.width = sharp.shape[2]

    def match(self, patch: Picture) -> tuple[int, float]:
        """Return the glyph that is most like the patch, and its correlation."""
        likeness = self.likeness(patch)
        return int(likeness.argmax()), float(likeness.max())

    def likeness(self, patch: Picture) -> NDArray[np.float64]:
        """Return the patch's correlation with each glyph.

        `patch` is grey and starts two columns before the glyph, which may be a pixel out of place.
        """
        likeness = np.zeros(self._count)
        for shift in (1, 0, 2):
            window = patch[None, :, shift : shift + self.width].astype(np.float32)
            scores = self._templates @ standardised(window)[0]
            likeness = np.maximum(likeness, scores.reshape(-1, self._count).max(axis=0))
            if likeness.max() > 0.98:
                break
        return likeness
