"""The game's bookkeeping, on a connection that shows a real recording."""

import itertools

import numpy as np
import pytest

from harness.drawn_arcade import draw
from harness.support import CLIPS, maze_pictures
from mspacbot import Bot
from mspacbot.capture.recording import Recording
from mspacbot.emulators.connection import ConnectionSettings, Frame
from mspacbot.emulators.headless import HeadlessConnection
from mspacbot.emulators.levels import Levels
from mspacbot.evaluation.results import ResultWatcher
from mspacbot.loop import Game, Limits


class Film:
    edition, delay, colours, lock_step = "atari", 0, {}, False
    levels = Levels()

    def __init__(self, pictures):
        self.pictures, self.starts = iter(pictures), 0

    def grab(self):
        return Frame(next(self.pictures), 1, 0.0)

    def press_start(self, insist):
        self.starts += 1

    def now(self):
        return 0.0

    def prepare(self, *_):
        pass

    hold = search = press_afresh = release = prepare

    def keys_ignored(self, always):
        pass


def clip(name):
    return [picture for picture, _ in Recording(CLIPS / name)]


def play(connection, bot=None, **limits):
    game = Game(connection, bot or Bot(), 0, Limits(**limits))
    result_watcher = ResultWatcher(game)
    for step in game.steps():
        result_watcher.see(step)
    return result_watcher.result()


@pytest.mark.parametrize("first", [200, 1000, 1760], ids=["game over", "title", "demo"])
def test_the_demo_is_never_a_game_and_start_is_pressed(first):
    pictures = clip("game_over_into_demo")[first:]
    connection = Film(pictures)
    game = Game(connection, Bot(), 0, Limits())
    assert len(list(itertools.islice(game.steps(), len(pictures)))) == connection.starts
    assert not game.started


def test_a_game_ends_on_the_black_screen_with_its_score():
    ending = clip("game_over_into_demo")
    result = play(Film([maze_pictures()[0]] * 3 + ending))
    assert (result.end, result.score, result.disturbed) == ("game_over", 60, False)


@pytest.mark.parametrize("shade", [0, 200])
def test_a_cover_is_not_the_end_of_a_game(shade):
    pictures = clip("pill_and_ghosts")
    covered = pictures[:100] + [np.full_like(pictures[0], shade)] * 100 + pictures[200:]
    result = play(Film(covered), frames=250)
    assert result.end == "time_limit"
    assert result.score > 5000


def test_a_stalling_game_is_cut_off_and_its_idle_steps_do_not_count():
    still = clip("tunnel")[:1] * 1000
    result = play(Film(clip("tunnel")[:1] + still), stall=300)
    assert result.end == "stalled"
    assert result.steps <= 1


def test_headless_games_depend_on_the_seed_alone():
    connection = HeadlessConnection(ConnectionSettings(delay=1))

    def scores(seed):
        return [step.world.score for step in Game(connection, Bot(delay=1), seed, Limits(900)).steps()]

    assert scores(1) != scores(2)
    assert scores(1) == scores(1)


def test_a_seeded_opening_varies_games_that_would_repeat():
    connection = HeadlessConnection(ConnectionSettings(sticky=0))

    def route(seed, opening):
        return tuple(
            step.world.pacman for step in Game(connection, Bot(), seed, Limits(340, opening=opening)).steps()
        )

    assert route(0, 0) == route(1, 0)
    assert len({route(seed, 40) for seed in (0, 0, 1, 2)}) == 3


def test_the_levels_fitness_is_equation_1():
    connection = HeadlessConnection(ConnectionSettings())
    game = Game(connection, Bot(), 0, Limits(1000))
    steps = list(game.steps())
    playing = sum(step.world.phase == "playing" for step in steps)
    assert play(connection, frames=1000).levels == pytest.approx(
        1 - len(steps[-1].world.dots) / 150 + playing / 3600, abs=1e-3
    )


def test_a_last_life_that_stands_still_is_not_taken_for_a_dead_start_key():
    insisted = []
    connection = Film(clip("last_life")[:1] * 50)
    connection.press_start = lambda insist: insisted.append(insist)
    list(itertools.islice(Game(connection, Bot(), 0, Limits(require_start=True)).steps(), 50))
    assert insisted == [False] * 50


def test_a_cartridge_that_is_reloaded_ends_the_game_as_a_fault():
    demo = clip("game_over_into_demo")[1800:]
    for picture in demo:
        picture[185:] = 0  # as at power-on, no score is shown
    assert play(Film(clip("tunnel") + demo)).end == "fault"


def test_keys_are_released_as_soon_as_anything_goes_wrong():
    released, connection = [], Film(clip("tunnel")[:5])
    connection.release = lambda: released.append(True)
    with pytest.raises(RuntimeError):  # the film runs out
        play(connection)
    assert released == [True]


def test_an_arcade_game_outlasts_black_frames_and_stray_words():
    def running(x, **more):
        return draw((x, 211), score=100, **more)

    death = [draw(ghosts=(), score=100)] * 3
    pictures = [draw(banner="READY"), running(110), running(109, credit=True), running(108), *death]
    pictures += [np.zeros_like(pictures[0])] * 10 + [draw(banner="READY", score=100), running(110), *death]
    connection = Film(pictures + [running(110, banner="GAME  OVER")] * 10)
    connection.edition = "arcade"
    result = play(connection, Bot("random", "arcade"))
    assert (result.end, result.score, result.disturbed) == ("game_over", 100, False)
