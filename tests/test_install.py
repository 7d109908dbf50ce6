"""The package works away from the checkout."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from harness.support import ROOT, maze_pictures, without_display


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "-q", *map(str, arguments), "--no-deps", "--no-build-isolation"],
        check=True,
    )


def test_a_wheel_holds_three_packages_and_plays_with_nowhere_to_write(tmp_path):
    pip("wheel", ROOT, "-w", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.partition("/")[0].partition("-")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"mspacbot", "mspacbot_calibration", "mspacbot_templates"}
    pip("install", wheel, "--target", tmp_path / "site")
    # Files stand where the caches would go, which stops even root from writing them.
    for folder in {path.parent for path in (tmp_path / "site").rglob("*.py")}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        (folder / "__pycache__").touch()
    homeless = {name: str(wheel / "home") for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")}
    options = {
        "cwd": tmp_path,
        "env": without_display() | homeless | {"PYTHONPATH": str(tmp_path / "site")},
        "text": True,
    }
    where = subprocess.check_output(
        [sys.executable, "-c", "import mspacbot; print(mspacbot.__file__)"], **options
    )
    assert where.startswith(str(tmp_path))
    command = tmp_path / "site/bin/mspacbot"
    Image.fromarray(maze_pictures()[0]).resize((320, 420)).save(tmp_path / "shot.png")
    assert "Found the atari" in subprocess.check_output(
        [command, "calibrate", "--image", "shot.png"], **options
    )
    played = subprocess.check_output(
        [command, "play", "--emulator", "simplified", "--games", "1", "--json"], **options
    )
    assert json.loads(played)["score"] > 0


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_git_url_installs_the_templates_too(tmp_path):
    pip("install", f"git+{ROOT.as_uri()}", "--target", tmp_path)
    assert (tmp_path / "mspacbot_templates" / "atari.json").exists()
    assert (tmp_path / "bin" / "mspacbot").exists()
