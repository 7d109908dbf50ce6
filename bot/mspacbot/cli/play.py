"""`mspacbot play`."""

import itertools
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from mspacbot import stopping
from mspacbot.agents import is_rule_file
from mspacbot.capture import recording
from mspacbot.cli.hotkeys import arm_clip_key, arm_stop_key
from mspacbot.display.clips import ClipKeeper
from mspacbot.display.output import print_json, say
from mspacbot.display.status_line import status_line
from mspacbot.emulators.choosing import choose_connection, needs_live_view
from mspacbot.emulators.connection import ConnectionSettings, GameConnection
from mspacbot.emulators.opening import open_connection
from mspacbot.evaluation.deaths import as_recorded
from mspacbot.evaluation.faults import play_to_end
from mspacbot.evaluation.jobs import Job, play_job
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.evaluation.results import GameResult, ResultWatcher
from mspacbot.evaluation.rule_reloading import RuleReloader
from mspacbot.evaluation.warm_up import warm_up
from mspacbot.evaluation.wording import counted, picture_rate
from mspacbot.loop import Game, Limits, Step
from mspacbot.options import DEFAULT_WINDOW, refuse
from mspacbot.options.commands import PlayOptions

Watcher = Callable[[Step], None]

log = logging.getLogger(__name__)


def _report(number: int, result: GameResult, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    ending = "" if result.end == "game_over" else f" ({result.end.replace('_', ' ')})"
    rate = f", {picture_rate(result.fps)}" if result.fps else ""
    unit = "simulated point" if result.simulated else "point"
    points = counted(result.score, unit) if result.score_seen else "no score read"
    say(f"Game {number + 1}: {points}, level {result.level}, {counted(result.frames, 'frame')}{rate}{ending}")


class _Session:
    """The bot and its recording, which both follow a change of rules."""

    def __init__(self, connection: GameConnection, player: Player) -> None:
        self._connection, self.player, self.bot = connection, player, player.bot(connection)
        self._new_rules: str | None = None

    def take_up(self, player: Player) -> None:
        self.bot.change_agent(player.agent, player.params)
        self.player, self._new_rules = player, str(player.rules_in(self._connection.edition))

    def recorder(self, stack: ExitStack, folder: Path) -> Watcher:
        header, start = self.player.header(self._connection), self._connection.now()
        recorder = stack.enter_context(closing(recording.Recorder(folder, header)))

        def record(step: Step) -> None:
            recorder.add(step.frame.picture, as_recorded(step, start, step.seed, self._new_rules))
            self._new_rules = None

        return record


def _live_view(
    stack: ExitStack, connection: GameConnection, settings: ConnectionSettings, environment: dict[str, str]
) -> Watcher:
    from mspacbot.display.live_view import LiveView
    from mspacbot.emulators.window import WindowConnection

    beside = None
    if isinstance(connection, WindowConnection) and not settings.private:
        beside = connection.window_box, connection.desktop
    return stack.enter_context(closing(LiveView(environment, beside))).show


def _games(options: PlayOptions) -> Iterator[tuple[int, Limits]]:
    """Yield each game's number and limits. --seconds counts from the start of the first game."""
    deadline = options.deadline()
    for number in range(options.games) if options.games else itertools.count():
        # After a game that was cut off, the rest of it must not pass for the next.
        yield number, Limits(options.frames, deadline=deadline, require_start=number > 0)
        if time.time() >= deadline:
            return


def _play_on_connection(
    options: PlayOptions, settings: ConnectionSettings, player: Player, clip_asked: threading.Event
) -> None:
    own_environment = dict(os.environ)  # A private display is about to change DISPLAY.
    with ExitStack() as stack:
        connection, watchers = stack.enter_context(open_connection(settings)), []
        session = _Session(connection, player)
        if options.record:
            watchers.append(session.recorder(stack, options.record))
        if settings.windowed:
            clips = ClipKeeper(session.bot.edition, clip_asked, Path.cwd())
            watchers.append(stack.enter_context(closing(clips)).see)
        if options.show or needs_live_view(options, settings):
            watchers.append(_live_view(stack, connection, settings, own_environment))
        elif settings.windowed:
            log.info("Add --show to see what the bot sees, and how its rules vote.")
        if is_rule_file(player.agent.name):  # It watches last, as new rules play from the next step on.
            watchers.append(RuleReloader(player, connection.edition, session.take_up).see)
        stack.enter_context(stopping.deferred())
        for number, limits in _games(options):
            game = Game(connection, session.bot, (options.seed or 0) + number, limits)
            result_watcher = ResultWatcher(game)
            try:
                with status_line(player.agent.name, game, for_people=not options.json) as status:
                    play_to_end(game, session.player, [result_watcher.see, status.see, *watchers])
            finally:
                if game.started:
                    _report(number, result_watcher.result(), options.json)


def run(options: PlayOptions) -> None:
    settings = choose_connection(options, default=DEFAULT_WINDOW)
    player = choose_player(options.agent, options.params, settings, options.measures)
    clip_asked = threading.Event()
    arm_clip_key(options, settings, arm_stop_key(options, settings), clip_asked.set)
    if settings.simulated:
        refuse("needs a game that has pictures", record=options.record, show=options.show)
        for number, limits in _games(options):
            if result := play_job(Job(settings, player, (options.seed or 0) + number, limits)):
                _report(number, result, options.json)
        return
    if options.record:
        recording.claim_folder(options.record)
    warm_up(player, settings, any_rules=settings.windowed and is_rule_file(player.agent.name))
    _play_on_connection(options, settings, player, clip_asked)
