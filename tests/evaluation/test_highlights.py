from harness.ground_truth import OpenCartridge
from mspacbot import Bot
from mspacbot.evaluation.highlights import highlight


def test_highlights_agree_with_the_cartridges_own_score():
    game, bot, stick, told, gains = OpenCartridge(), Bot(), "NOOP", [], []
    for _ in range(4000):
        before, score = bot.world, game.truth().score
        stick = bot.act(game.step(stick)).name
        gains.append((game.truth().score - score) // 100 * 100)
        told.append(highlight(before, bot.world, bot.edition))
    assert told.count("four ghosts on one pill") == gains.count(1600) > 0
    assert told.count("fruit for 100 points") == gains.count(100) > 0
