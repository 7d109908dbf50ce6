"""Learn an Atari emulator's palette from the few colours that every picture of the maze shows."""

import numpy as np
from numpy.typing import NDArray

import mspacbot_templates
from mspacbot_calibration import atari
from mspacbot_calibration.found import Colours
from mspacbot_calibration.viewport import Picture

Rgb = NDArray[np.float32]

_REACH = 70.0  # A measured colour corrects the others within about this distance in RGB.


def _lit_colour(patch: Picture) -> Rgb | None:
    """Return the colour of marks on black. Blur dims their edges, so only the brightest pixels count."""
    pixels = patch.reshape(-1, 3).astype(np.float32)
    brightness = pixels.sum(axis=1)
    lit = brightness > max(brightness.max() * 0.8, 120)
    return np.asarray(np.median(pixels[lit], axis=0)) if lit.sum() >= 4 else None


def _predict(measured: dict[str, Rgb]) -> dict[str, Rgb]:
    """Predict every colour, from a gain for each channel and the errors left at the measured colours."""
    reference = {
        name: np.array(rgb, np.float32) for name, rgb in mspacbot_templates.load("atari").colours.items()
    }
    known, seen = np.array([reference[name] for name in measured]), np.array(list(measured.values()))
    overall = (known * seen).sum() / (known * known).sum()
    prior = 100.0**2  # This pulls a channel that was hardly seen towards the overall gain.
    gain = ((known * seen).sum(axis=0) + prior * overall) / ((known * known).sum(axis=0) + prior)
    errors = seen - known * gain
    predicted = {}
    for name, rgb in reference.items():
        weights = np.exp(-((known - rgb) ** 2).sum(axis=1) / (2 * _REACH**2))
        predicted[name] = rgb * gain + weights @ errors / (weights.sum() + 0.3)
    return predicted | measured


def _measure(picture: Picture, walls: atari.Walls) -> dict[str, Rgb]:
    marks = {"score": _lit_colour(picture[atari.SCORE_AREA]), "life": _lit_colour(picture[atari.LIVES_AREA])}
    return {"background": walls.background} | {name: rgb for name, rgb in marks.items() if rgb is not None}


def is_flashing(picture: Picture, walls: atari.Walls) -> bool:
    """Return whether the walls are white, as they are between levels."""
    expected = _predict(_measure(picture, walls))
    white, usual = expected["flashing"], expected[f"wall {walls.outline + 1}"]
    colourless = np.ptp(walls.colour) < 0.2 * walls.colour.max()
    return bool(colourless and np.linalg.norm(walls.colour - white) < np.linalg.norm(walls.colour - usual))


def learn_colours(picture: Picture, walls: atari.Walls) -> Colours:
    name = "flashing" if is_flashing(picture, walls) else f"wall {walls.outline + 1}"
    predicted = _predict(_measure(picture, walls) | {name: walls.colour})
    rounded = {name: rgb.clip(0, 255).round().astype(int).tolist() for name, rgb in predicted.items()}
    return {name: (red, green, blue) for name, (red, green, blue) in rounded.items()}
