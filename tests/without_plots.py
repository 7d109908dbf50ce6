"""The command line, with no pictures in a run's folder: they are half the cost of a short `evolve`."""

import sys
from unittest.mock import Mock

from mspacbot.cli.main import main

if __name__ == "__main__":
    sys.modules["mspacbot.display.plots"] = Mock()
    raise SystemExit(main())
