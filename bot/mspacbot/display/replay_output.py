"""What `replay` prints, films and shows."""

import logging
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from mspacbot import stopping
from mspacbot.display.explanation import explanation_table, ways_of
from mspacbot.display.output import print_json, say
from mspacbot.display.overlay import game_alone, render
from mspacbot.display.preview import Preview
from mspacbot.display.snapshots import Snapshot, SnapshotMaker
from mspacbot.display.timeline import Timeline
from mspacbot.display.video import VideoFile
from mspacbot.display.viewer import view
from mspacbot.errors import BadInput
from mspacbot.evaluation.wording import counted
from mspacbot.model import Phase, Picture, World
from mspacbot.options.commands import ReplayOptions
from mspacbot.replay import ReplayedFrame, describe
from mspacbot.replay.source import Source
from mspacbot.vision.editions import VISION
from mspacbot_calibration import GameNotFound

log = logging.getLogger(__name__)


def _line(moment: ReplayedFrame) -> dict[str, object]:
    step = moment.step
    return {
        "frame": moment.number,
        "stick": step.stick.name,
        **({"recorded_stick": moment.recorded} if moment.recorded else {}),
        **describe(step.world),
        "rules": step.decision.fired if step.decision else {},
        **({"death": moment.death} if moment.death else {}),
        **({"highlight": moment.highlight} if moment.highlight else {}),
    }


def _in_words(world: World) -> str:
    return (
        f"{world.phase.replace('_', ' ')}; score {f'{world.score:,}' if world.score_seen else 'not read'}, "
        f"level {world.level}, {counted(world.lives, 'spare life', 'spare lives')}, "
        f"{counted(len(world.ghosts), 'ghost')}, {counted(len(world.dots), 'dot')}"
    )


class ReplayOutput:
    """One pass over the source, which prints and films the part that was asked for."""

    def __init__(self, options: ReplayOptions, source: Source, video: VideoFile | None) -> None:
        self._options, self._source, self._video, self._snapshots = options, source, video, SnapshotMaker()
        new_filler = VISION[source.edition].new_flicker_filler
        self._fill_flicker = new_filler() if options.game_only and new_filler else None
        self._read = self._frames = self._agreed = self._compared = 0
        self._phase: Phase | None = None
        self._readable = self._mid_game = False
        self._events = list[str]()
        self._votes, self._death_frames = dict[str, dict[int, float]](), list[int]()

    def moments(self) -> Iterator[ReplayedFrame]:
        """Yield every frame. The bot sees those before --from too, so that it decides as it did live."""
        for moment in self._source.moments:
            stopping.check()
            step = moment.step
            self._mid_game, self._read = self._mid_game if self._read else step.seed is None, self._read + 1
            self._readable |= step.world.phase is not Phase.UNREADABLE
            self._snapshots.see(step)
            if moment.number >= self._source.first:
                self._tell(moment)
                self._film(moment)
            yield moment
            if moment.number == self._source.last:
                return

    def snapshot(self, moment: ReplayedFrame) -> Snapshot:
        return self._snapshots.make(moment.step, moment.caption)

    def view(self, moments: Iterator[ReplayedFrame]) -> bool:
        """Show the viewer, and return whether it was closed before the whole source had been read."""
        first, last, source = self._source.first, self._source.last, self._source
        snapshots = ((each, self.snapshot(each)) if each.number >= first else None for each in moments)
        preview = Preview(source.recording, source.new_bot) if source.recording else None
        frames = slice(first, None if last is None else last + 1)
        with closing(Timeline(snapshots, frames, preview)) as timeline:
            return view(timeline) and not timeline.is_whole

    def _tell(self, moment: ReplayedFrame) -> None:
        world = moment.step.world
        if self._options.json:
            print_json(_line(moment))
        elif world.phase is not self._phase:
            say(f"Frame {moment.number}: {_in_words(world)}")
        place = f"at frame {moment.number}, on level {world.level}"
        if moment.death:
            self._death_frames.append(moment.number)
            self._events.append(f"Death {len(self._death_frames)} {place}: {moment.death}")
        elif moment.highlight:
            self._events.append(f"{moment.highlight.capitalize()} {place}")
        if self._options.plot and (decision := moment.step.decision):
            for rule, votes in decision.strengths.items():
                self._votes.setdefault(rule, {})[moment.number] = max(votes, key=abs)
        self._phase, self._frames = world.phase, self._frames + 1
        self._compared += bool(moment.recorded)
        self._agreed += moment.recorded == moment.step.stick.name

    def _film(self, moment: ReplayedFrame) -> None:
        picture = moment.step.frame.picture
        if self._fill_flicker:
            picture = self._fill_flicker(picture, moment.step.world)

        def draw() -> Picture:
            return game_alone(picture) if self._options.game_only else render(self.snapshot(moment))

        if self._video:
            self._video.show(moment.step.frame.elapsed, draw)

    def check(self) -> None:
        source, first = self._options.source, self._options.first
        if not self._frames:
            raise BadInput(f"--from {first} is past the end: the last frame of {source} is {self._read - 1}.")
        if not self._readable:
            raise GameNotFound(
                f"No frame of {source} shows Ms. Pac-Man in plain view. "
                "Pac-Man, Jr. Pac-Man and other ports cannot be played."
            )

    def plot(self, path: Path) -> None:
        from mspacbot.display import plots, rule_plots  # matplotlib is slow to import

        if not self._votes:
            raise BadInput("No rule voted in those frames, so --plot has nothing to draw.")
        frames = range(self._source.first, self._source.first + self._frames)
        plots.save(rule_plots.votes_over_time(self._votes, frames, self._death_frames), path)

    def sum_up(self) -> None:
        if not self._options.json:
            for event in self._events:
                say(event)
            agreed = f" The stick is the recorded one in {self._agreed:,} of them." if self._compared else ""
            say(f"{counted(self._frames, 'frame')}.{agreed} {counted(len(self._death_frames), 'death')}.")
        if self._agreed < self._compared:
            self._explain_differences()

    def _explain_differences(self) -> None:
        options, recording = self._options, self._source.recording
        if options.agent or options.params or options.delay is not None or recording is None:
            return  # The user has asked for other decisions.
        if recording.header.mspacbot != version("mspacbot"):
            versions = recording.header.mspacbot, version("mspacbot")
            log.info("Some sticks differ: mspacbot %s made the recording, and this is %s.", *versions)
        if self._mid_game:
            log.info("The recording starts in mid-game, so the bot lacks what it had seen before.")


def explain_frame(source: Source, number: int, as_json: bool) -> None:
    step = next((each.step for each in source.moments if each.number == number), None)
    if step is None:
        raise BadInput(f"--explain {number} is past the last frame.")
    if step.decision is None:
        raise BadInput(f"Frame {number} ({step.world.phase}) has no decision. Choose one in which she plays.")
    if as_json:
        ways = {name: w | {"sum": sum(w["rules"].values())} for name, w in ways_of(step.decision).items()}
        print_json({"frame": number, "stick": step.stick.name, "ways": ways})
    else:
        say(f"Frame {number}: {_in_words(step.world)}. She goes {step.stick.name}.")
        say(explanation_table(step.decision))
        say(
            "Unless the rules choose otherwise, AND is the least degree, OR the greatest and NOT one minus. "
            "A vote is that times the weight, or the rule's part of an output."
        )
