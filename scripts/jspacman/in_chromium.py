"""Run mspacbot against jrhollis/jspacman, a browser remake of the arcade game, in Chromium on Xvfb.

python scripts/jspacman/in_chromium.py FOLDER play --games 10 --agent handa --json

FOLDER is your own clone of the remake, which is served on loopback. The rest goes to mspacbot.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness.x_desktop import open_desktop

PROFILE = Path(__file__).parents[2] / "docs/examples/jspacman.json"
CHANGES = [Path(__file__).with_name(name) for name in ("scoring.js", "arcade_program.js")]
CHROMIUM = (
    "chromium --test-type --no-first-run --disable-gpu --mute-audio --disable-dev-shm-usage "
    "--disable-background-networking --disable-component-update --disable-sync --disable-extensions "
    "--no-proxy-server --window-position=0,0 --window-size=500,640"
)
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class RemakeHandler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        """The page's script is given the same changes as in lock step."""
        if self.path != "/jspacman.min.js":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript")
        self.end_headers()
        self.wfile.write(b";\n".join(map(Path.read_bytes, [Path(self.directory, "jspacman.js"), *CHANGES])))

    def log_message(self, *_: object) -> None:
        pass


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(RemakeHandler, directory=options.folder)) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as settings,
        open_desktop("800x700") as desktop,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = f"--app=http://127.0.0.1:{server.server_port}/"
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # or it refuses to start
        desktop.start(*CHROMIUM.split(), *as_root, ONLY_LOOPBACK, f"--user-data-dir={settings}", page)
        desktop.window_titled("JS Pac-Man")
        time.sleep(2)  # for its sprite sheets to load
        return subprocess.call([sys.executable, "-m", "mspacbot", *options.command, "--profile", PROFILE])


if __name__ == "__main__":
    sys.exit(main())
