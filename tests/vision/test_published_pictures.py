"""Pictures from other projects. They lie beside this one if anywhere, and are model-labelled."""

from itertools import groupby

import cv2
import numpy as np
import pytest
from PIL import Image

from harness.support import ROOT, assert_refused, lines, needs_pictures, run

CASES = ROOT.parent / "shared/cases"
pytestmark = needs_pictures(CASES)


@pytest.fixture(params=["as published", "in a bezel"])
def case(request, tmp_path):
    def path_of(name):
        if request.param == "as published":
            return CASES / name
        picture = cv2.resize(np.array(Image.open(CASES / name).convert("RGB")), None, fx=1.7, fy=1.7)
        Image.fromarray(np.pad(picture, ((40, 40), (90, 90), (0, 0)), constant_values=200)).save(
            tmp_path / name
        )
        return tmp_path / name

    return path_of


def test_flashing_ghosts_are_edible(case):
    (line,) = lines("replay", case("flashing-ghosts.png"))
    white = sorted(
        (ghost["x"], ghost["y"]) for ghost in line["ghosts"] if ghost["flashing"] and ghost["edible"]
    )
    assert white == [pytest.approx(place, abs=2) for place in ((27, 188), (150, 115))]


def test_another_port_is_refused(case):
    assert_refused(run("calibrate", "--image", case("another-port.png")), 1, "another port")
    assert_refused(run("replay", case("another-port.png")), 1, "another port")


def test_an_attract_screen_without_credit(case):
    image = case("attract-without-credit.png")
    assert lines("calibrate", "--image", image)[0]["edition"] == "arcade"
    assert lines("replay", image)[0]["phase"] == "attract"


def test_a_still_of_her_death(case):
    (line,) = lines("replay", case("dying-still.png"))
    assert (line["phase"], line["score"]) == ("life_lost", 750)


def test_no_ghost_is_seen_while_the_arcade_maze_flashes():
    frames = lines("replay", CASES / "arcade-level-change.mp4", "--agent", "random")
    ready = [line["phase"] for line in frames].index("ready")
    assert {line["phase"] for line in frames[7:142]} == {"level_change"}
    assert not any(line["ghosts"] for line in frames[45:ready])
    assert {(line["lives"], line["fruit"]) for line in frames} == {(4, None)}


def test_skipped_frames_make_no_death():
    frames = lines("replay", CASES / "no-death.mp4", "--agent", "random")
    assert [phase for phase, _ in groupby(line["phase"] for line in frames)] == [
        "playing",
        "level_change",
        "ready",
    ]
    assert not any("death" in line for line in frames)


def test_a_logo_over_a_corner_is_no_fruit_and_no_level(case):
    (line,) = lines("replay", case("covered-corner.png"))
    assert line["fruit"] is None
    assert line["level"] in (1, 2)


def test_a_blurred_game_is_not_taken_for_the_demo():
    (line,) = lines("replay", CASES / "blurred.png")
    assert line["phase"] == "playing"
    assert line["score"] == 1030 or not line["score_seen"]


def test_a_tiny_picture_is_refused_as_too_small():
    assert_refused(run("replay", CASES / "tiny.png"), 1, "too small")
