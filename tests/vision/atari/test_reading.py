import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import cut_templates
from harness import ground_truth as ram
from harness.distortions import DISTORTIONS
from harness.ground_truth import OpenCartridge
from harness.support import maze_pictures
from harness.vision_accuracy import measure
from mspacbot import Bot, Phase, Stick
from mspacbot.model import Panel
from mspacbot.vision.atari.panel import PanelReader


@pytest.mark.slow
def test_the_templates_are_what_the_script_cuts():
    assert cut_templates.cut() == cut_templates.TARGET.read_text()


@pytest.mark.parametrize("number", range(4))
def test_each_maze_is_read_whole(number):
    bot = Bot()
    bot.act(maze_pictures()[number])
    world = bot.world
    assert (len(world.pills), len(world.dots) + 4) == (4, ram.FOOD_IN_MAZE[number])
    assert (world.phase, world.level, world.pacman[:2]) == (Phase.READY, 2 * number + 1, (79.5, 103.5))


@pytest.mark.parametrize("distortion", ["none", "smear", "profile"])
def test_scores_lives_and_fruit_are_exact(distortion):
    game, reader, distort = OpenCartridge(), PanelReader(), DISTORTIONS[distortion]()
    for index, score in enumerate((0, 10, 980, 7650, 12340, 88880, 100000, 567890, 999990)):
        game.set_score(score)
        game.poke(ram.FRUIT_AND_LIVES, index % 7 << 4 | index % 4)
        picture, truth = game.step(frames=2), game.truth()
        assert reader.read(distort(picture)) == Panel(score, min(truth.lives, 3), index % 7)


@pytest.mark.parametrize("meal", [10, 50, 200, 400, 800, 1600, 5000])
def test_a_score_blended_with_the_one_before_reads_as_one_of_the_two(meal):
    game, reader = OpenCartridge(), PanelReader()
    for before in (180, 990, 3090, 7650, 12340, 88880, 567890):
        pictures = []
        for score in (before, before + meal):
            game.set_score(score)
            pictures.append(game.step(frames=2))
        assert reader.read(pictures[0]).score == before
        assert reader.read(np.mean(pictures, axis=0).astype(np.uint8)).score in (before, before + meal)


def test_the_tracker_agrees_with_ram_on_all_four_mazes():
    tally = measure(9000)
    shares = tally.shares()
    assert sorted(tally.mazes) == [1, 2, 3, 4]
    assert shares["pacman"] >= 0.998
    assert shares["score"] >= 0.999
    assert min(shares["ghosts"], shares["edible"], shares["playing"], shares["lives"]) >= 0.99
    assert shares["fruit"] >= 0.97


@pytest.mark.parametrize(
    ("drop", "distortion"), [(1 / 3, "none"), (0, "blend"), (0, "phosphor"), (0, "smear")]
)
def test_the_tracker_stands_dropped_frames_and_filters(drop, distortion):
    shares = measure(2000, drop, distortion=distortion).shares()
    assert shares["pacman"] >= 0.99
    assert min(shares["ghosts"], shares["edible"]) >= 0.96


@given(st.integers(0, 2**32 - 1), st.integers(1, 10**6))
def test_any_picture_gives_a_stick(seed, elapsed):
    rng, bot = np.random.default_rng(seed), Bot()
    labels = np.array(
        [(210, 164, 74), (200, 72, 72), (66, 114, 194), (214, 214, 214), (184, 50, 50), (0, 0, 0)]
    )
    for _ in range(4):
        picture = maze_pictures()[rng.integers(4)].copy()
        floor = (picture == (0, 28, 136)).all(axis=2) & (rng.random((210, 160)) < rng.random() ** 4)
        picture[floor] = labels[rng.integers(len(labels), size=floor.sum())]
        for x, y in rng.integers(0, 170, (rng.integers(8), 2)):
            picture[y : y + 10, x : x + 8] = labels[rng.integers(len(labels))]
        assert isinstance(bot.act(picture, elapsed), Stick)
    assert bot.act(rng.integers(0, 256, (210, 160, 3), np.uint8)) is Stick.NOOP
    assert bot.world.phase is Phase.UNREADABLE
