"""Open the recording or footage that `replay` was given, with the bot that is to watch it."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mspacbot.agents import stored_agent
from mspacbot.agents.importing import same_agent
from mspacbot.agents.own_measures import refuse_unnamed
from mspacbot.bot import Bot
from mspacbot.capture.footage import find_footage, picture_at
from mspacbot.capture.recording import HEADER, STEPS, Recording
from mspacbot.editions import find_edition
from mspacbot.errors import BadInput
from mspacbot.evaluation.players import Player, choose_player
from mspacbot.options.commands import ReplayOptions
from mspacbot.replay import Replay, replay_footage, replay_recording

_WHEN = re.compile(r"\d{1,12}|\d{1,6}(:[0-5]\d){1,2}(\.\d+)?", re.ASCII)


class Source(NamedTuple):
    moments: Replay
    edition: str
    new_bot: Callable[[], Bot]
    recording: Recording | None
    first: int = 0
    last: int | None = None
    """The frames that --from and --to name."""


def _footage(options: ReplayOptions) -> Source:
    player = choose_player(options.agent, options.params, measures=options.measures)
    found = find_footage(options.source, options.edition and find_edition(options.edition).name)
    params = player.params_in(found.edition)
    new_bot = partial(Bot, player.agent, found.edition, params, options.delay or 0, options.seed or 0)
    return Source(replay_footage(options.source, found, new_bot()), found.edition, new_bot, None)


def _recording(options: ReplayOptions) -> Source:
    source, kept = options.source, Recording(options.source)
    header = kept.header
    if options.edition not in (None, header.edition):
        raise BadInput(f"{source} is a recording of the {header.edition} game. Leave out --edition.")
    is_other = options.agent and (header.rules or not same_agent(options.agent, header.agent))
    if other := options.params or is_other:
        player = choose_player(options.agent, options.params, measures=options.measures)
    else:
        refuse_unnamed(header.measures, options.measures, source)
        agent = stored_agent(header.agent, source, header.rules, options.agent)
        player = Player(agent.with_measures(options.measures), header.params)
    delay = header.delay if options.delay is None else options.delay
    params = player.params_in(header.edition)
    new_bot = partial(Bot, player.agent, header.edition, params, delay, colours=header.colours)
    return Source(replay_recording(kept, new_bot(), follow_rules=not other), header.edition, new_bot, kept)


def _frame_number(option: str, text: str, source: Path, recording: Recording | None) -> int:
    if not _WHEN.fullmatch(text := text.strip()):
        raise BadInput(f"{option} is {text!r:.40}. Give a frame, numbered from 0, or a time such as 0:20.")
    if ":" not in text:
        return int(text)
    seconds = sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))
    if recording is None:
        return picture_at(source, seconds)
    return bisect_right(list(accumulate(step.elapsed for step in recording.steps())), seconds * 60)


def open_source(options: ReplayOptions) -> Source:
    source = options.source
    if not os.path.exists(source):  # noqa: PTH110  Path.exists raises on an overlong name
        raise BadInput(f"There is no {source}. Give a recording, a video, an image or a folder of images.")
    for output in (options.video, options.table, options.plot):
        if output and output.exists() and output.samefile(source):
            raise BadInput(f"{output} is the file that is being replayed. Choose another name.")
    is_recording = any((source / name).exists() for name in (HEADER, STEPS))
    opened = _recording(options) if is_recording else _footage(options)
    first = _frame_number("--from", options.first, source, opened.recording)
    last = None if options.last is None else _frame_number("--to", options.last, source, opened.recording)
    if last is not None and last < first:
        raise BadInput(f"--to {options.last} comes before --from {options.first}. Swap them.")
    return opened._replace(first=first, last=last)
