"""Check a reported score against the screen, without the bot's vision."""

from pathlib import Path

from harness.ground_truth import OpenCartridge
from mspacbot.capture.recording import Recording
from mspacbot.model import Picture
from mspacbot_calibration.atari import SCORE_AREA


def _lit(picture: Picture) -> bytes:
    red = picture[SCORE_AREA][..., 0]
    return bytes((red > red.max() / 2).tobytes())


def shows_score(picture: Picture, score: int) -> bool:
    game = OpenCartridge()
    game.set_score(score % 1_000_000)  # the screen has six digits
    return _lit(game.step(frames=2)) == _lit(picture)


def last_pictures(folder: Path) -> list[Picture]:
    pictures: list[Picture] = []
    for picture, step in Recording(folder):
        if step.seed is not None:
            pictures.append(picture)
        pictures[-1] = picture
    return pictures
