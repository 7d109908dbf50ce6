"""Whatever is in a file or a picture, the answer is a result or a clear error."""

import json
from contextlib import suppress

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.drawn_arcade import RGB, draw
from harness.support import ROOT
from mspacbot import Bot, Stick
from mspacbot.agents import AGENTS
from mspacbot.agents.parameter_files import owner_of
from mspacbot.emulators.connection import ConnectionSettings
from mspacbot.errors import BadInput
from mspacbot.evolution.folder import RunSettings, claim_run
from mspacbot.evolution.journal import Entry, Journal
from mspacbot.files.profile import read_profile
from mspacbot_calibration import GameNotFound, calibrate

PROFILE = json.loads((ROOT / "docs/examples/jspacman.json").read_text()) | {
    "viewport": {"x": 0, "y": 0, "width": 224, "height": 288},
    "colours": {"red": [250, 0, 0]},
}
PARAMS = {"version": 1, "agent": "lookahead", "params": {"avoid": 3, "beam": 2}}
RUN = RunSettings(
    agent="handa",
    optimiser="es",
    fitness="steps",
    games=1,
    seed=0,
    connection=ConnectionSettings(),
    params={},
)
LINE = msgspec.to_builtins(Entry(0, 0, 0, 1, 10, 1, 100, "game_over", 1.0))

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=5,
)


@st.composite
def spoiled(draw, content):
    """The JSON of `content` with one value replaced, or with some bytes overwritten."""
    if draw(st.booleans()):
        text, patch = json.dumps(content).encode(), draw(st.binary(max_size=4))
        at = draw(st.integers(0, len(text)))
        return text[:at] + patch + text[at + draw(st.sampled_from([len(patch), 10**6])) :]
    copy = inner = json.loads(json.dumps(content))
    key = draw(st.sampled_from(sorted(inner)))
    while isinstance(inner[key], dict) and inner[key] and draw(st.booleans()):
        inner = inner[key]
        key = draw(st.sampled_from(sorted(inner)))
    inner[key] = draw(VALUES)
    return json.dumps(copy).encode()


def open_params(path):
    return Bot(owner_of(str(path)) or "lookahead", params=path)


def open_run(path):
    with claim_run(path.parent, RUN, AGENTS[RUN.agent]):
        pass


@pytest.mark.parametrize(
    ("name", "content", "read"),
    [
        ("profile.json", PROFILE, read_profile),
        ("params.json", PARAMS, open_params),
        ("run.json", msgspec.to_builtins(RUN), open_run),
        ("games.jsonl", LINE, lambda path: Journal(path, Entry)),
    ],
)
@settings(max_examples=150)
@given(data=st.data())
def test_a_spoiled_file_is_read_or_refused_with_a_message(tmp_path, name, content, read, data):
    path, text = tmp_path / name, data.draw(spoiled(content)) + b"\n"
    path.write_bytes(text)
    try:
        read(path)
    except BadInput as error:
        assert str(tmp_path) in str(error) or "no agent" in str(error)
        assert path.read_bytes() == text


def test_key_names_as_people_type_them(tmp_path):
    path = tmp_path / "profile.json"
    path.write_text('{"keys": {"up": "W", "left": " a "}, "start": ["Shift", "Return", "5"]}', "utf-8-sig")
    profile = read_profile(path)
    assert (profile.keys.up, profile.keys.left, profile.start) == ("w", "a", ("shift", "enter", "5"))
    path.write_text('{"edition": "Atari", "start": [5, 1], "menu": "Return", "keys": {"up": 8}}')
    profile = read_profile(path)
    assert (profile.edition, profile.start, profile.menu, profile.keys.up) == (
        "atari",
        ("5", "1"),
        ("enter",),
        "8",
    )
    for text, cause in (
        ('{"Title": "x"}', "Did you mean 'title'"),
        ('{"keys": {"UP": "w"}}', "Did you mean 'up'"),
        ('{"start": ["coin"]}', "'coin' is not a key"),
        ('{"keys": {"up": "down"}}', "its own"),
    ):
        path.write_text(text)
        with pytest.raises(BadInput, match=cause):
            read_profile(path)


@settings(max_examples=12)
@given(st.integers(0, 2**32 - 1), st.integers(1, 10**6))
def test_any_arcade_picture_gives_a_stick(seed, elapsed):
    rng, bot = np.random.default_rng(seed), Bot("lookahead", "arcade")
    labels = [*RGB.values(), (0, 0, 0)]
    for _ in range(4):
        picture = draw(maze=int(rng.integers(4)), level=int(rng.integers(9)))
        for _ in range(rng.integers(40)):
            (y, x), (height, width) = rng.integers(288, size=2), rng.integers(1, 18, 2)
            picture[y : y + height, x : x + width] = labels[rng.integers(len(labels))]
        assert isinstance(bot.act(picture, elapsed), Stick)
    assert isinstance(bot.act(rng.integers(0, 256, picture.shape, np.uint8)), Stick)


@settings(max_examples=12)
@given(
    st.integers(0, 280), st.integers(0, 220), st.integers(1, 288), st.integers(1, 224), st.integers(0, 300)
)
def test_any_piece_of_the_arcade_picture_is_placed_rightly_or_refused(top, left, height, width, margin):
    piece = draw(credit=True)[top : top + height, left : left + width]
    with suppress(GameNotFound):
        found = calibrate(np.pad(piece, ((margin, margin), (margin, margin), (0, 0))))
        assert (found.viewport.x, found.viewport.y) == pytest.approx((margin - left, margin - top), abs=2)
