import itertools
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageSequence

from harness.support import CLIPS, assert_refused, lines, maze_pictures, run
from mspacbot import Bot
from mspacbot.capture.footage import read_footage
from mspacbot.capture.recording import Recording
from mspacbot.errors import BadInput

PICTURES = [picture for picture, _ in itertools.islice(Recording(CLIPS / "tunnel"), 24)]


def on_desktop(picture, left=100, top=50):
    desktop = np.full((600, 800, 3), (60, 110, 40), np.uint8)
    desktop[top : top + 420, left : left + 640] = cv2.resize(
        picture, (640, 420), interpolation=cv2.INTER_NEAREST
    )
    return desktop


def test_replay_gives_the_decisions_that_were_made_and_can_try_others(tmp_path):
    games = lines(
        "play", "--emulator", "headless", "--delay", 2, "--games", 2, "--frames", 500, "--record", tmp_path
    )
    frames = lines("replay", tmp_path)
    assert [frame["frame"] for frame in frames] == list(range(1000))
    assert all(frame["stick"] == frame["recorded_stick"] for frame in frames)
    assert [frames[499]["score"], frames[-1]["score"]] == [game["score"] for game in games]
    assert frames[400].keys() >= {"phase", "lives", "level", "pacman", "ghosts", "fruit", "dots", "pills"}
    assert "Graze" in frames[400]["rules"]
    other = lines("replay", tmp_path, "--agent", "random")
    assert [frame["ghosts"] for frame in other] == [frame["ghosts"] for frame in frames]
    assert [frame["stick"] for frame in other] != [frame["stick"] for frame in frames]


@pytest.mark.parametrize("whole_desktop", [False, True])
@pytest.mark.parametrize("kind", ["png", "clear.png", "jpg", "gif"])
def test_one_screenshot(tmp_path, kind, whole_desktop):
    image = Image.fromarray(on_desktop(PICTURES[0]) if whole_desktop else PICTURES[0])
    if kind == "clear.png":
        image.putalpha(0)
    image.save(tmp_path / f"shot.{kind}")
    Image.fromarray(PICTURES[0]).save(tmp_path / "clean.png")
    worlds = []
    for name in (f"shot.{kind}", "clean.png"):
        ((picture, _),), bot = read_footage(tmp_path / name), Bot()
        bot.act(picture)
        worlds.append(bot.world)
    seen, clean = worlds
    assert (seen.score, seen.lives, seen.phase) == (clean.score, clean.lives, "playing")
    assert seen.pacman[:2] == pytest.approx(clean.pacman[:2], abs=1)
    assert len(seen.dots) == pytest.approx(len(clean.dots), abs=1)


def test_a_folder_is_read_in_natural_order_and_the_window_may_move(tmp_path):
    for number, picture in enumerate(PICTURES[:12]):
        Image.fromarray(on_desktop(picture, 100 if number < 4 else 20, 50 if number < 8 else 62)).save(
            tmp_path / f"shot {number}.PNG"
        )
    (tmp_path / "notes.txt").write_text("not an image")
    assert np.array_equal([picture for picture, _ in read_footage(tmp_path)], PICTURES[:12])


def test_a_folder_may_begin_with_screens_that_have_no_maze(tmp_path):
    for number, picture in enumerate([np.zeros_like(PICTURES[0])] * 5 + PICTURES[:1]):
        Image.fromarray(on_desktop(picture)).save(tmp_path / f"{number}.png")
    assert np.array_equal(list(read_footage(tmp_path))[-1][0], PICTURES[0])


def test_a_video_of_the_desktop_at_half_the_frame_rate(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "plain.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 30, (800, 600))
    for picture in PICTURES[::2]:
        video.write(on_desktop(picture)[..., ::-1].copy())
    video.release()
    path = (tmp_path / "plain.mp4").rename(tmp_path / "100%d vidéo.mp4")
    assert [elapsed for _, elapsed in read_footage(path)] == [1] + [2] * 11
    for seen, clean in zip(lines("replay", path), lines("replay", CLIPS / "tunnel")[::2], strict=False):
        assert seen["pacman"] == pytest.approx(clean["pacman"], abs=2.1)


@pytest.mark.parametrize(("name", "count"), [("out.mp4", 15), ("out.webm", 15), ("out.gif", 10)])
def test_the_video_shows_the_game_and_the_rules(tmp_path, name, count):
    done = run("replay", CLIPS / "tunnel", "--from", 90, "--video", tmp_path / name)
    assert (done.returncode, "OpenCV" in done.stderr) == (0, False)
    video = cv2.VideoCapture(str(tmp_path / name))
    codec = int(video.get(cv2.CAP_PROP_FOURCC)).to_bytes(4, "little").upper()
    assert codec.startswith({"mp4": b"H264", "webm": b"VP9", "gif": b"GIF"}[name[4:]])  # browsers play these
    frames = [
        frame for _, frame in itertools.takewhile(lambda read: read[0], (video.read() for _ in range(99)))
    ]
    assert len(frames) == pytest.approx(count, abs=1)
    assert np.ptp(frames[-1][20:260, 30, 0]) > 20  # walls and corridors
    assert np.abs(frames[-1][:, :440].astype(int) - frames[0][:, :440]).max() > 100
    assert frames[-1][25:, 630:].max() > 200  # the votes


def test_the_game_alone_has_its_own_colours_and_every_ghost(tmp_path):
    part = ["--from", 30, "--to", 89]
    frames = lines("replay", CLIPS / "tunnel", *part, "--video", tmp_path / "game.gif", "--game-only")[::3]
    raw = [picture for picture, _ in Recording(CLIPS / "tunnel")][30:90:3]
    with Image.open(tmp_path / "game.gif") as video:
        drawn = [np.array(each.convert("RGB"))[::2, ::4] for each in ImageSequence.Iterator(video)]

    def ghosts_in(pictures):
        return sum(
            (np.abs(picture[y - 4 : y + 5, x - 3 : x + 4] - np.array(colours[name])).max(axis=2) < 20).sum()
            > 25
            for picture, frame in zip(pictures, frames, strict=True)
            for name, x, y in ((each["name"], int(each["x"]), int(each["y"])) for each in frame["ghosts"])
        )

    colours = Recording(CLIPS / "tunnel").header.colours
    assert ghosts_in(raw) < 0.7 * 4 * len(frames) < 0.9 * 4 * len(frames) < ghosts_in(drawn)
    assert (np.abs(np.array(drawn, int) - raw).max(axis=3) > 12).mean() < 0.01


def test_a_part_is_as_in_the_whole_and_deaths_are_listed():
    whole = lines("replay", CLIPS / "last_life")
    assert [(frame["frame"], frame["death"]) for frame in whole if "death" in frame] == [(50, "pincer")]
    assert lines("replay", CLIPS / "last_life", "--from", 48, "--to", 52) == whole[48:53]
    told = run("replay", CLIPS / "last_life", "--from", 50, "--to", 50).stdout.splitlines()
    assert told[1] == "Death 1 at frame 50, on level 4: pincer"
    assert told[2].startswith("1 frame.")
    assert_refused(run("replay", CLIPS / "last_life", "--from", 117), 2, "last frame", "116")
    assert_refused(run("replay", CLIPS / "last_life", "--from", 9, "--to", 8), 2, "comes before")


def test_what_cannot_be_replayed_is_refused(tmp_path):
    (tmp_path / "bad.mp4").write_bytes(b"not a video" * 100)
    assert_refused(run("replay", tmp_path / "bad.mp4"), 2, "not a video")
    assert_refused(run("replay", tmp_path), 2, "neither a recording")
    assert_refused(run("replay", CLIPS / "tunnel", "--video", tmp_path / "x.avi"), 2, ".mp4 or .gif")
    Image.fromarray(maze_pictures()[0][::-1]).save(tmp_path / "other.png")
    assert_refused(run("replay", tmp_path / "other.png", "--video", tmp_path / "bad.mp4"), 1, "No frame")
    assert (tmp_path / "bad.mp4").read_bytes() == b"not a video" * 100
    (tmp_path / "cut.png").write_bytes((tmp_path / "other.png").read_bytes()[:300])
    assert_refused(run("replay", tmp_path / "cut.png"), 2, "truncated")


@pytest.mark.parametrize("side", [8000, 60_000])
def test_a_huge_image_is_refused_from_its_header(tmp_path, side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(BadInput, match="50 million"):
        next(read_footage(tmp_path / "huge.png"))


@pytest.mark.parametrize(
    ("clip", "moments"),
    [("level_change", ["level cleared"]), ("death", []), ("game_over_into_demo", [])],
)
def test_good_moments_are_listed(clip, moments):
    assert [frame["highlight"] for frame in lines("replay", CLIPS / clip) if "highlight" in frame] == moments
    assert ("Level cleared at frame" in run("replay", CLIPS / clip).stdout) == bool(moments)


def test_a_part_may_be_given_in_time(tmp_path):
    frames = lines("replay", CLIPS / "lookahead_hunt", "--from", "0:01", "--to", "0:00:01.5")
    assert [frames[0]["frame"], frames[-1]["frame"]] == [60, 90]
    images = [Image.fromarray(picture) for picture in PICTURES]
    images[0].save(tmp_path / "slow.gif", save_all=True, append_images=images[1:], duration=100)
    assert lines("replay", tmp_path / "slow.gif", "--from", "0:01")[0]["frame"] == 10


@pytest.mark.parametrize("when", ["0:75", "20s", "1.5", "0:9:", ""])
def test_a_time_that_is_not_one_is_refused(when):
    assert_refused(run("replay", CLIPS / "death", "--to", when), 2, "such as 0:20")
