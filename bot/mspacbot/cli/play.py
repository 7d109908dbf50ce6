import itertools
import math
import os
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from mspacbot import stopping
from mspacbot.cli.choices import arm_stop_key, choose_console, choose_player
from mspacbot.cli.output import print_json, terminal
from mspacbot.consoles import recording
from mspacbot.consoles.base import Console, ConsoleSettings
from mspacbot.consoles.opening import open_console
from mspacbot.games.players import Player, warm_up
from mspacbot.games.simplified import play_simplified
from mspacbot.loop import Game, GameResult, Limits, Step

Watcher = Callable[[Step], None]


def _report(number: int, result: GameResult, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    ending = "" if result.end == "game_over" else f" ({result.end.replace('_', ' ')})"
    pace = f", {result.fps:.0f} pictures a second" if result.fps else ""
    terminal.print(
        f"Game {number + 1}: {result.score:,} points, level {result.level}, "
        f"{result.frames:,} frames{pace}{ending}"
    )


def _recorder(stack: ExitStack, folder: Path, console: Console, player: Player) -> Watcher:
    header = player.header(console)
    recorder, start = stack.enter_context(closing(recording.Recorder(folder, header))), console.now()

    def record(step: Step) -> None:
        entry = recording.RecordedStep(
            round(step.frame.time - start, 4), step.stick.name, step.frame.elapsed, step.seed
        )
        recorder.add(step.frame.picture, entry)

    return record


def _live_view(
    stack: ExitStack, console: Console, settings: ConsoleSettings, environment: dict[str, str]
) -> Watcher:
    from mspacbot.consoles.desktop.console import WindowConsole
    from mspacbot.display.live_view import LiveView

    beside = None
    if isinstance(console, WindowConsole) and not settings.private:
        beside = console.window_box, console.desktop
    return stack.enter_context(closing(LiveView(environment, beside))).show


def _play(game: Game, watchers: list[Watcher]) -> None:
    try:
        for step in game.steps():
            for watcher in watchers:
                watcher(step)
    except stopping.Stopped:
        game.end = "stopped"
        raise


def run(options: Namespace) -> None:
    settings = choose_console(options, default="builtin")
    player = choose_player(options.agent, options.params, settings.emulator)
    numbers = range(options.games) if options.games else itertools.count()
    if options.record:
        recording.claim_folder(options.record)
    arm_stop_key(options, settings)
    warm_up(player, settings)
    own_environment = dict(os.environ)  # a private display is about to replace it

    with ExitStack() as stack:
        console = None if settings.emulator == "simplified" else stack.enter_context(open_console(settings))
        watchers = []
        if console and options.record:
            watchers.append(_recorder(stack, options.record, console, player))
        if console and options.show:
            watchers.append(_live_view(stack, console, settings, own_environment))
        bot = console and player.bot(console)
        stack.enter_context(stopping.deferred())
        deadline = time.time() + (options.seconds or math.inf)
        for number in numbers:
            # After a game that was cut off, the rest of it must not pass for the next.
            seed, limits = options.seed + number, Limits(options.frames, deadline=deadline, whole=number > 0)
            if console and bot:
                game = Game(console, bot, seed, limits)
                try:
                    _play(game, watchers)
                finally:
                    if game.started:
                        _report(number, game.result(), options.json)
            else:
                stopping.check()
                _report(number, play_simplified(player, seed, limits), options.json)
            if time.time() >= deadline:
                break
