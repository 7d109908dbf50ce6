"""The package works away from the checkout."""

import json
import subprocess
import sys
import zipfile

import pytest

from support import ROOT, without_display


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "-q", *map(str, arguments), "--no-deps", "--no-build-isolation"],
        check=True,
    )


def test_a_wheel_holds_three_packages_and_plays(tmp_path):
    pip("wheel", ROOT, "-w", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.partition("/")[0].partition("-")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"mspacbot", "mspacbot_calibration", "mspacbot_templates"}
    pip("install", wheel, "--target", tmp_path / "site")
    options = {
        "cwd": tmp_path,
        "env": without_display() | {"PYTHONPATH": str(tmp_path / "site")},
        "text": True,
    }
    where = subprocess.check_output(
        [sys.executable, "-c", "import mspacbot; print(mspacbot.__file__)"], **options
    )
    assert where.startswith(str(tmp_path))
    played = subprocess.check_output(
        [tmp_path / "site/bin/mspacbot", "play", "--games", "1", "--frames", "400", "--json"], **options
    )
    assert json.loads(played)["score"] > 0


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_a_git_url_installs_the_templates_too(tmp_path):
    pip("install", f"git+{ROOT.as_uri()}", "--target", tmp_path)
    assert (tmp_path / "mspacbot_templates" / "atari.json").exists()
    assert (tmp_path / "bin" / "mspacbot").exists()
