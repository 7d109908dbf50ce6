"""A picture of a benchmark: how the scores are spread, and where she died on each maze."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mspacbot.display.plots import FAINT
from mspacbot.editions import find_edition
from mspacbot.editions.edition import Edition
from mspacbot.evaluation.breakdown import Death, ExplainedResult
from mspacbot.evaluation.results import GameResult
from mspacbot.evaluation.wording import counted

_MARKERS = "oxs^v+"


def _draw_scores(axes: Axes, results: Mapping[str, Sequence[GameResult]]) -> None:
    scores = [[game.score for game in games] for games in results.values()]
    simulated = next(iter(results.values()))[0].simulated
    bins = min(max(round(2 * math.sqrt(len(scores[0]))), 5), 30)
    labels = [f"{name}: mean {np.mean(each):,.0f}" for name, each in zip(results, scores, strict=True)]
    axes.hist(scores, bins, label=labels)
    axes.set(xlabel="simulated " * simulated + "score", ylabel="games")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(fontsize=8)


def _draw_maze(axes: Axes, edition: Edition, number: int, deaths: Sequence[Sequence[Death]]) -> None:
    """Draw one maze with its deaths. `deaths` has a list for each player."""
    axes.plot(*edition.board(number).maze.coordinates.T, "s", color=FAINT, markersize=3, zorder=0)
    places = [[(d.x, d.y) for d in each if edition.schedule.maze_of(d.level) == number] for each in deaths]
    for player, own in enumerate(places):
        xs, ys = np.reshape(own, (-1, 2)).T
        axes.scatter(xs, ys, 60, f"C{player}", marker=_MARKERS[player % len(_MARKERS)], alpha=0.5)
    axes.set(title=f"Maze {number + 1}: {counted(sum(map(len, places)), 'death')}", aspect="equal")
    axes.invert_yaxis()
    axes.set_axis_off()


def scores_and_deaths(results: Mapping[str, Sequence[GameResult]]) -> Figure:
    """Draw each player's games, by its label. Deaths are known only of the games that were watched."""
    watched = [[game for game in games if isinstance(game, ExplainedResult)] for games in results.values()]
    figure, mazes = Figure(layout="constrained"), list[int]()
    if watched[0]:
        edition = find_edition(watched[0][0].breakdown.edition)
        every = [game for games in watched for game in games]
        levels = {level for game in every for level in (game.level, *game.breakdown.level_frames)}
        mazes = sorted(set(map(edition.schedule.maze_of, levels)))
        caption = f"Where she died, in {counted(len(watched[0]), 'game')} of each player."
        figure.supxlabel(caption, fontsize=10)
    figure.set_size_inches(max(3.4 * len(mazes), 7), 7.5 if mazes else 4)
    grid = figure.add_gridspec(1 + bool(mazes), len(mazes) or 1)
    _draw_scores(figure.add_subplot(grid[0, :]), results)
    deaths = [[death for game in games for death in game.breakdown.deaths] for games in watched]
    for index, number in enumerate(mazes):
        _draw_maze(figure.add_subplot(grid[1, index]), edition, number, deaths)
    return figure
