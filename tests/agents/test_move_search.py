"""The search that steps the game: set positions in the arcade's first maze, and simulated levels."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from harness.drawn_arcade import draw_world
from harness.support import ROOT, ask, lines
from mspacbot import Bot, Phase, Simulator, Situation, Stick, evaluate
from mspacbot.agents import AGENTS
from mspacbot.agents.kinds import ask as ask_for_votes
from mspacbot.agents.move_search import agent as move_search
from mspacbot.agents.parameter_files import load_params
from mspacbot.editions import EDITIONS
from mspacbot.editions.arcade import EDITION as ARCADE
from mspacbot.game.belief import Belief
from mspacbot.game.state import HER, LEAVING, OUT, RED, UNDECIDED
from mspacbot.maze import DOWN, LEFT, RIGHT, UP
from mspacbot.model import Actor, Ghost

RELEASED = ROOT / "tests/released/112c7b5"
FULL = Simulator("arcade").world
SIMULATED = {"emulator": "simulated", "edition": "arcade", "workers": 1}


def at(column, row, heading):
    x, y = 8 * column + 3.5, 8 * row + 3.5
    return Actor(x, y, FULL.maze.node_at(x, y), heading)


def decide(her, ghosts, dots, pills=(), level=1, hunger=0, **params):
    """Places are a column, a row and a heading. Ghosts that are not named are far off, and going away."""
    places = {name: (26, 4 + index, UP) for index, name in enumerate(ARCADE.ghost_names)} | ghosts
    food = [[at(*tile, UP) for tile in sorted(tiles, key=lambda tile: tile[::-1])] for tiles in (dots, pills)]
    world = FULL._replace(
        level=level,
        pacman=at(*her),
        ghosts=tuple(Ghost(*at(*place), name) for name, place in places.items()),
        dots=tuple(each[:2] for each in food[0]),
        pills=tuple(each[:2] for each in food[1]),
        dot_nodes=np.array([each.node for each in food[0]], np.int64),
        pill_nodes=np.array([each.node for each in food[1]], np.int64),
    )
    agent = (
        AGENTS["lookahead"]
        .in_edition("arcade")
        .build(load_params("lookahead", params, "arcade"), 0, "arcade")
    )
    return ask(agent, Situation(world, ARCADE, hunger=hunger))


BOTTOM_ROW = [(column, 32) for column in range(10, 22)]
TOP_ROW = [(column, 4) for column in range(9, 19)] + [(column, 7) for column in range(9, 19)]


def test_she_keeps_out_of_a_corridor_that_a_ghost_is_coming_down():
    her, behind = (9, 32, RIGHT), {"orange": (1, 32, RIGHT)}
    assert decide(her, behind, BOTTOM_ROW).direction == RIGHT
    closing = decide(her, behind | {"pink": (12, 32, LEFT)}, BOTTOM_ROW + TOP_ROW)
    assert closing.direction in (UP, LEFT)
    assert closing.strengths["Fear-pink"][RIGHT] < 0


def test_the_shape_of_a_term_is_the_fear_itself():
    def fear(**params):
        return decide((12, 32, RIGHT), {"red": (8, 32, RIGHT)}, BOTTOM_ROW, **params).strengths["Fear-red"][
            RIGHT
        ]

    assert fear(red_reach=60) < fear(red_reach=25) < fear(red_touch=1, red_reach=8) <= 0


def test_she_waits_by_a_pill_until_the_ghosts_have_bunched_or_her_patience_ends():
    her, pill = (1, 31, UP), [(1, 30)]
    bunch = dict(zip(ARCADE.ghost_names, [(column, 32, LEFT) for column in (3, 4, 5, 6)], strict=True))
    assert decide(her, {}, TOP_ROW, pill).direction == DOWN
    assert decide(her, bunch, TOP_ROW, pill).direction == UP
    assert decide(her, {}, TOP_ROW, pill, hunger=2000).direction == UP


@pytest.mark.parametrize(("foreseen", "level", "gathers"), [(1, 5, True), (0.7, 5, False), (0.7, 1, True)])
def test_with_a_bad_forecast_she_gathers_ghosts_only_for_a_long_pill(foreseen, level, gathers, monkeypatch):
    monkeypatch.setattr(Belief, "foreseen", foreseen)
    bunch = {name: (8 + index, 32, LEFT) for index, name in enumerate(ARCADE.ghost_names)}
    assert any(decide((1, 31, UP), bunch, TOP_ROW, [(1, 30)], level).strengths["Gather"]) == gathers


@pytest.mark.parametrize(("foreseen", "way"), [(1, LEFT), (0.7, RIGHT)])
def test_with_a_bad_forecast_she_goes_round_and_not_through_a_tunnel(foreseen, way, monkeypatch):
    monkeypatch.setattr(Belief, "foreseen", foreseen)
    decision = decide((1, 20, LEFT), {}, [(24, 20), (24, 21)])
    assert (decision.direction, decision.strengths["Tunnel"][LEFT] < 0) == (way, way == RIGHT)


def test_a_turn_of_red_that_one_tile_would_tip_is_tipped_in_one_of_the_first_perturbed_worlds():
    def turns(game, errors):
        copies = [game.copy() for _ in errors]
        for copy, error in zip(copies, errors, strict=True):
            copy.states["target_error"], copy.states["movers"]["turn"][0, RED] = error, UNDECIDED
            copy.step(Stick.NOOP)
        return {int(copy.states["movers"]["turn"][0, RED]) for copy in copies}

    game, bot, close_choices = Simulator("arcade", 0, 5), Bot("handa", "arcade"), 0
    game.states["mode_clock"] = 2000
    for _ in range(1500):
        game.step(bot.act_in(game, 2), 2)
        if len(turns(game, [(1, 0), (-1, 0), (0, 1), (0, -1)])) > 1:
            close_choices += 1
            assert len(turns(game, move_search._TARGET_ERRORS[:4])) > 1
    assert close_choices > 3


def test_with_a_bad_forecast_she_is_wary_of_a_ghost_that_is_leaving_the_pen(monkeypatch):
    monkeypatch.setattr(Belief, "foreseen", 0.7)
    game = Simulator("arcade", 0, 21)
    movers = game.states["movers"][["x", "y", "status"]]
    movers[0, HER], movers[0, RED] = (107, 116, OUT), (111, 136, LEAVING)
    bot = Bot("lookahead", "arcade")
    bot.act_in(game, 1)
    assert bot.decision.strengths["Wary"][RIGHT] < 0


def test_she_leaves_the_last_dot_until_the_pills_are_gone_or_cannot_be_waited_for():
    def way(**options):
        return decide((12, 32, RIGHT), {}, [(13, 32)], [(1, 30)], **options).direction

    assert (way(), way(hunger=1400), way(level=21), way(hunger=3000)) == (LEFT, LEFT, RIGHT, RIGHT)


def test_from_pictures_a_search_takes_two_frames_and_ends_as_its_move_begins(monkeypatch):
    parts, lengthen = [], move_search.lengthen_routes

    def watch(search, plan, space, first, end):
        parts.append((frame, first, end, int(search.options["first_frames"][0])))
        lengthen(search, plan, space, first, end)

    monkeypatch.setattr(move_search, "lengthen_routes", watch)
    game, bot, stick = Simulator("arcade"), Bot("lookahead", "arcade"), Stick.NOOP
    for frame in range(-10, 20):
        picture = draw_world(game.world, "READY" if frame < 0 else "")
        if frame >= 0:
            game.step(stick)
        stick = bot.act(picture)
    # Each is a frame, the moves searched in it, and the length of the first move. No plan precedes the first.
    assert parts[:2] == [(-10, 0, 10, 8), (-10, 10, 32, 8)]
    assert parts[2:] == [(5, 0, 10, 8), (6, 10, 32, 8), (13, 0, 10, 8), (14, 10, 32, 8)]


def test_she_does_not_count_on_a_pill_that_a_pending_key_would_only_just_reach():
    game = Simulator("arcade")
    for index, place in ((HER, 248), (RED, 260)):
        game.states["movers"][["x", "y", "heading", "turn"]][0, index] = 11, place, UP, UP
    belief = Belief()
    belief.take(game)
    belief.lag = 1
    belief.keys.append(UP)
    agent = (
        AGENTS["lookahead"].in_edition("arcade").build(load_params("lookahead", {}, "arcade"), 0, "arcade")
    )
    _, votes = ask_for_votes(agent, Situation(game.world, ARCADE, belief=belief))
    assert belief.simulator(0, as_key_lands=True).world.edible_frames > 0
    assert (votes.strengths["Survive"][DOWN] < 0, votes.choice) == (True, Stick.UP)


@pytest.mark.parametrize("edition", EDITIONS)
def test_rules_of_a_move_play_in_either_edition_and_show_their_plan(edition, tmp_path):
    (tmp_path / "a.rules").write_text(str(AGENTS["lookahead"].in_edition("arcade").rules))
    game, bot, stick = Simulator(edition), Bot(tmp_path / "a.rules", edition), Stick.NOOP
    for _ in range(100):
        game.step(stick, 4)
        stick = bot.act_in(game, 4)
    assert (game.world.score > 200, game.world.lives, len(bot.planner().route) > 20) == (True, 2, True)
    assert "red_pursuit" in bot.decision.workings.explain(stick.direction)["measures"]


def test_she_clears_a_late_level_without_a_death_and_the_game_ends_after_the_last_level(monkeypatch):
    monkeypatch.setitem(EDITIONS, "arcade", replace(ARCADE, last_level=21))
    (game,) = evaluate("lookahead", seeds=[0], level="21", frames=6000, **SIMULATED)
    assert (game.end, game.level, game.per_life > 2500) == ("last_level", 22, True)
    assert game.net > 2000


def test_hard_trials_begin_with_little_food_and_kill_plain_rules_often():
    options = ["--emulator", "simulated", "--edition", "arcade", "--hard", "--level", "21-28"]
    (line,) = lines("bench", "--agent", "handa", "--games", 8, *options)
    assert (max(line["scores"]), sum(line["breakdown"]["deaths"].values()) >= 4) == (300, True)


def test_the_arcade_rules_and_values_of_the_last_release_still_play(tmp_path):
    rules = shutil.copy(RELEASED / "lookahead-arcade.rules", tmp_path)
    (tmp_path / "old.json").write_text(str(load_params(rules, None)).replace("'", '"'))
    for player in ((rules, None), ("lookahead", tmp_path / "old.json")):
        (game,) = evaluate(*player, seeds=[0], frames=1200, **SIMULATED)
        assert (game.end, game.score > 600, game.per_life) == ("time_limit", True, game.score)


def test_ghosts_that_do_not_go_as_forecast_are_noticed_within_seconds():
    def foreseen(target_error):
        game, bot, stick = Simulator("arcade", 1, 21), Bot("lookahead", "arcade"), Stick.NOOP
        game.states["mode_clock"], game.states["food"][0, :100] = 2000, 0
        game.states["target_error"] = target_error
        belief = Situation(game.world, ARCADE).belief
        while game.world.phase is Phase.PLAYING and game.states["frame"] < 900:
            belief.keys.append(stick.direction)
            game.step(stick)
            stick = bot.act_in(game, 1)
            belief.see(bot.world, ARCADE, 1, -1)
        return belief.foreseen

    assert foreseen(4) < 0.96 < 0.98 < foreseen(0)
