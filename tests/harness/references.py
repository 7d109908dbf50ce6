"""Keep the clips in tests/recordings/, and the results that the tests expect of them.

python -m harness.references                          write the references again, on purpose
python -m harness.references --cut NAME DIR FIRST LAST   first cut a new clip from a recording
python -m harness.references --draw                   first play and record the arcade clip again

Read the difference in git before you commit it: it is what the bot now sees or decides otherwise.
"""

import argparse
import itertools
import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from harness.drawn_arcade import draw_world
from mspacbot import Bot, Simulator, Stick
from mspacbot.capture.recording import VERSION, Header, RecordedStep, Recorder, Recording
from mspacbot.model import PRESENT
from mspacbot.vision.editions import VISION

CLIPS = Path(__file__).parents[1] / "recordings"
STAGES = ("sighting", "world", "stick")


def _place(x: float, y: float, *_: object) -> str:
    return f"{x:.1f},{y:.1f}"


def stages(clip: Path) -> Iterator[dict[str, str]]:
    """For each frame, a line of text for each stage."""
    recording = Recording(clip)
    header = recording.header
    reader = VISION[header.edition].new_reader(header.colours)
    bot = Bot(header.agent, header.edition, header.params, header.delay, colours=header.colours)
    for picture, step in recording:
        seen, stick, world = reader.read(picture), bot.act(picture, step.elapsed), bot.world
        sprites = sorted(f"{s.kind.name}:{s.colour}@{_place(s.x, s.y)}" for s in seen.sprites)
        food = 0 if seen.food is None else int((seen.food == PRESENT).sum())
        ghosts = [f"{g.name}{'*' * g.edible}{'x' * g.eaten}@{_place(*g)}" for g in world.ghosts]
        counts = (
            world.score,
            world.lives,
            world.level,
            len(world.dots),
            len(world.pills),
            world.edible_frames,
        )
        yield {
            "sighting": " ".join(map(str, (seen.scene.name, *seen.panel[:3], food, *sprites))),
            "world": " ".join(
                map(str, (world.phase, *counts, world.pacman and _place(*world.pacman), *ghosts))
            ),
            "stick": stick.name,
        }


def cut(name: str, source: Path, first: int, last: int) -> None:
    recording = Recording(source)
    shutil.rmtree(CLIPS / name, ignore_errors=True)
    with closing(Recorder(CLIPS / name, recording.header)) as recorder:
        for picture, step in itertools.islice(recording, first, last + 1):
            recorder.add(picture, step)


def draw_arcade_clip() -> None:
    """Record `lookahead` playing the simulator from drawn pictures, since the real ones belong to others."""
    header = Header(version=VERSION, edition="arcade", agent="lookahead", params={}, delay=0, colours={})
    game, bot, stick = Simulator("arcade", level=2), Bot("lookahead", "arcade"), Stick.NOOP
    shutil.rmtree(CLIPS / "lookahead_arcade", ignore_errors=True)
    with closing(Recorder(CLIPS / "lookahead_arcade", header)) as recorder:
        for frame in range(-10, 1190):
            picture = draw_world(game.world, "READY" if frame < 0 else "")
            if frame >= 0:
                game.step(stick)  # A key lands one frame late, as in the real game.
            stick = bot.act(picture)
            recorder.add(picture, RecordedStep((frame + 10) / 60, stick.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cut", nargs=4, metavar=("NAME", "DIR", "FIRST", "LAST"))
    parser.add_argument("--draw", action="store_true")
    options = parser.parse_args()
    if options.draw:
        draw_arcade_clip()
    if arguments := options.cut:
        cut(arguments[0], Path(arguments[1]), int(arguments[2]), int(arguments[3]))
    for header in sorted(CLIPS.glob("*/header.json")):
        lines = (json.dumps(frame) + "\n" for frame in stages(header.parent))
        (header.parent / "reference.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
