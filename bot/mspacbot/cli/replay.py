import logging
import os
import time
from contextlib import ExitStack, closing
from importlib.metadata import version

from mspacbot import stopping
from mspacbot.agents import resolve_agent, stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.bot import Bot
from mspacbot.cli.options import Options
from mspacbot.cli.output import print_json, say
from mspacbot.consoles import recording
from mspacbot.consoles.footage import find_footage
from mspacbot.display.live_view import LiveView
from mspacbot.display.video import VideoFile
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.games.players import Player, choose_player
from mspacbot.loop import Step
from mspacbot.model import Phase
from mspacbot.replay import Replay, describe, replay_footage, replay_recording
from mspacbot_calibration import GameNotFound

_LAST_LOOK = 2  # seconds for which the live view stays on the final frame

log = logging.getLogger(__name__)


def _open(options: Options) -> Replay:
    source = options.source
    if not os.path.exists(source):  # noqa: PTH110  Path.exists raises on an overlong name
        raise BadInput(
            f"There is no {source}. Give a recording's folder, a video, an image or a folder of images."
        )
    if options.video and options.video.exists() and options.video.samefile(source):
        raise BadInput("--video names the file that is being replayed. Choose another name.")
    if not any((source / name).exists() for name in (recording.HEADER, recording.STEPS)):
        player = choose_player(options.agent, options.params)
        found = find_footage(source, options.edition and find_edition(options.edition).name)
        return replay_footage(
            source,
            found,
            Bot(
                player.agent,
                found.edition,
                player.params_in(found.edition),
                options.delay or 0,
                options.seed or 0,
            ),
        )
    kept = recording.Recording(source)
    header = kept.header
    if options.edition not in (None, header.edition):
        raise BadInput(f"{source} is a recording of the {header.edition} game. Leave out --edition.")
    if options.params or (options.agent and not same_agent(options.agent, header.agent)):
        player = choose_player(options.agent, options.params)
    else:
        agent = resolve_agent(options.agent) if options.agent else stored_agent(header.agent, source)
        player = Player(agent, header.params)
    delay = header.delay if options.delay is None else options.delay
    return replay_recording(
        kept,
        Bot(player.agent, header.edition, player.params_in(header.edition), delay, colours=header.colours),
    )


def _line(number: int, step: Step, recorded: str | None) -> dict[str, object]:
    sticks = {"stick": step.stick.name} | ({"recorded_stick": recorded} if recorded else {})
    return {
        "frame": number,
        **sticks,
        **describe(step.world),
        "rules": step.decision.fired if step.decision else {},
    }


def _explain_differences(options: Options, mid_game: bool) -> None:
    if options.agent or options.params or options.delay is not None:
        return  # they were asked for
    made_by = recording.Recording(options.source).header.mspacbot
    if made_by != version("mspacbot"):
        log.info(
            "Some sticks differ from the recorded ones: mspacbot %s made the recording, and %s may see and "
            "decide otherwise.",
            made_by,
            version("mspacbot"),
        )
    if mid_game:
        log.info("The recording starts in mid-game, so the bot lacks what it had seen before.")


def run(options: Options) -> None:
    steps = _open(options)
    frames = agreed = compared = 0
    phase, readable, began, mid_game = None, False, None, False
    with ExitStack() as stack:
        video = stack.enter_context(closing(VideoFile(options.video))) if options.video else None
        view = stack.enter_context(closing(LiveView(dict(os.environ)))) if options.show else None
        for step, recorded in steps:
            stopping.check()
            world, mid_game = step.world, mid_game if frames else step.seed is None
            if options.json:
                print_json(_line(frames, step, recorded))
            elif world.phase is not phase:
                say(
                    f"Frame {frames}: {world.phase.replace('_', ' ')}; "
                    f"score {f'{world.score:,}' if world.score_seen else 'not read'}, "
                    f"level {world.level}, "
                    f"{world.lives} spare lives, {len(world.ghosts)} ghosts, {len(world.dots)} dots"
                )
            phase, frames, readable = world.phase, frames + 1, readable or world.phase is not Phase.UNREADABLE
            compared, agreed = compared + bool(recorded), agreed + (recorded == step.stick.name)
            if video:
                video.show(step)
            if view and view.is_open:
                began = began or time.monotonic() - step.frame.time
                time.sleep(min(max(began + step.frame.time - time.monotonic(), 0), 1))
                view.show(step)
        if not readable:
            raise GameNotFound(
                f"No frame of {options.source} shows Ms. Pac-Man in plain view. "
                "Pac-Man, Jr. Pac-Man and other ports cannot be played."
            )
        if video:
            video.finish()
        if view and view.is_open:
            time.sleep(_LAST_LOOK)
    if not options.json:
        say(
            f"{frames:,} frames."
            + (f" The stick is the recorded one in {agreed:,} of them." if compared else "")
        )
    if agreed < compared:
        _explain_differences(options, mid_game)
