from statistics import fmean

import pytest

from harness.support import lines, run
from mspacbot import Handa, Stick, evaluate
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.emulators.versions import versions_of


def simulated(agent, params=None, games=20, **options):
    return evaluate(agent, params, range(games), workers=1, emulator="simulated", **options)


def test_handas_agent_scores_about_what_it_does_on_the_cartridge():
    """There it has 29,301."""
    assert 20_000 < fmean(game.score for game in simulated("handa", games=60)) < 36_000


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_the_seed_decides_a_game_and_better_agents_score_more(edition):
    hand, poor, random = (
        [game.score for game in simulated(*player, edition=edition)]
        for player in (("handa",), ("handa", "poor"), ("random",))
    )
    assert hand == [game.score for game in simulated("handa", edition=edition)]
    assert len(set(hand)) > 15
    assert fmean(hand) > 1.2 * fmean(poor) > 5 * fmean(random) > 0


class InPython(Handa):
    pass


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_rules_play_the_same_game_within_numba_as_from_a_world(edition):
    within, outside = (
        simulated(agent, games=3, frames=4000, edition=edition) for agent in ("handa", InPython)
    )
    assert [(game.score, game.frames) for game in within] == [(game.score, game.frames) for game in outside]


def test_lookahead_plays_it_well():
    (game,) = simulated("lookahead", games=1, frames=5000)
    assert (game.end, game.score > 6000, game.per_life) == ("time_limit", True, game.score)


class Still:
    def decide(self, situation):
        return Stick.NOOP


def test_one_who_stands_at_a_wall_is_caught():
    (game,) = simulated(Still, games=1)
    assert (game.end, game.level, game.score < 200) == ("game_over", 1, True)


def test_every_score_says_that_it_is_simulated():
    options = ["--emulator", "simulated", "--agent", "handa", "--games", 1]
    assert lines("play", *options)[0]["simulated"] is lines("bench", *options)[0]["simulated"] is True
    assert "simulated" in run("play", *options).stdout
    assert "simulated" in run("bench", *options).stdout


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_the_discovered_rules_beat_handas(edition):
    found, hand = (
        fmean(game.score for game in simulated(agent, edition=edition)) for agent in ("discovered", "handa")
    )
    assert found > 1.5 * hand


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_simulated_games_get_the_breakdown_the_deaths_and_the_rule_table(edition):
    (line,) = lines(
        "bench", "--emulator", "simulated", "--agent", "handa", "--games", 1, "--edition", edition
    )
    (game,), breakdown = simulated("handa", games=1, edition=edition), line["breakdown"]
    assert sum(breakdown["points"].values()) == line["scores"][0] == game.score
    assert sum(breakdown["deaths"].values()) == 3 + (game.score >= 10_000)
    assert (breakdown["deaths"]["misread"], breakdown["rules"]["Eat"]["fired"] > 0.9) == (0, True)


def test_a_simulated_run_is_versioned_by_the_checksum_of_the_code():
    assert "+" in versions_of(ConnectionSettings(emulator="simulated"))["mspacbot"]


@pytest.mark.parametrize("edition", ["atari", "arcade"])
def test_compiled_play_knows_the_ghosts_colours_as_the_loop_does(tmp_path, edition):
    text = "TERM pink_ghost IS near := (0, 1) (160, 0) RULE Follow: IF pink_ghost IS near THEN go\n"
    (tmp_path / "plain.rules").write_text(text)
    (tmp_path / "own.rules").write_text(text + "MEASURE m TERM m IS t := 1 RULE Idle: IF m IS t THEN go")
    games = [
        evaluate(
            tmp_path / name,
            None,
            range(2),
            900,
            1,
            emulator="simulated",
            edition=edition,
            measures={"m": lambda *_: 0},
        )
        for name in ("plain.rules", "own.rules")
    ]
    assert [game.score for game in games[0]] == [game.score for game in games[1]]
