from contextlib import closing

import pytest

from bystander import Bystander
from support import require
from x_desktop import open_desktop


@pytest.fixture
def desktop(request):
    """A display that this test started; DISPLAY names it. Parametrise with False for no window manager."""
    require("Xvfb", "openbox", "stella")
    with open_desktop("1600x900", getattr(request, "param", True)) as opened:
        yield opened


@pytest.fixture
def bystander(desktop):
    with closing(Bystander(desktop)) as window:
        yield window
