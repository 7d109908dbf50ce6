"""`mspacbot replay`."""

from contextlib import ExitStack, closing

from mspacbot.display.replay_output import ReplayOutput, explain_frame
from mspacbot.display.replay_table import tabulated
from mspacbot.display.tables import table_writer
from mspacbot.display.video import VideoFile
from mspacbot.errors import BadInput
from mspacbot.options import refuse
from mspacbot.options.commands import ReplayOptions
from mspacbot.replay.source import open_source


def run(options: ReplayOptions) -> None:
    if options.game_only and not options.video:
        raise BadInput("--game-only is for a video. Add --video FILE.")
    if (options.explain or 0) < 0:
        raise BadInput("Frames are numbered from 0.")
    source = open_source(options)
    if options.explain is not None:
        outputs = {name: getattr(options, name) for name in ("video", "table", "plot", "show")}
        refuse("cannot go with --explain", **outputs)
        explain_frame(source, options.explain, options.json)
        return
    with ExitStack() as stack:
        video = stack.enter_context(closing(VideoFile(options.video))) if options.video else None
        replay = ReplayOutput(options, source, video)
        moments = replay.moments()
        if options.table:
            add_row = stack.enter_context(table_writer(options.table))
            rows = tabulated(moments, add_row, source.edition, source.first)
            moments = stack.enter_context(closing(rows))
        has_output = video or options.json or options.table or options.plot
        if options.show and replay.view(moments) and not has_output:
            return
        for _ in moments:
            pass
        replay.check()
        if video:
            video.finish()
    if options.plot:
        replay.plot(options.plot)
    replay.sum_up()
