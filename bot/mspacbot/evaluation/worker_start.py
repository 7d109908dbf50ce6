"""Set up a local worker. Nothing slow is imported here, as Ctrl-C gives a traceback until that is done."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil


def start_worker(parent_id: int) -> None:
    """Have this worker end with its parent, however that dies. Its watchdog then ends its emulator."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # an agent may print, and the parent's output may be JSON

    def follow_parent() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
