"""Handa's agent, which stalls once whenever the file that STALL_ORDER names appears. It is for the soak."""

import os
import time
from pathlib import Path

import numba

from mspacbot.agents.handa import Handa
from mspacbot.agents.situation import Situation
from mspacbot.fuzzy.votes import Votes


def _compile() -> None:
    numba.njit(lambda count: sum([number**2 for number in range(count)]))(3)


_compile()  # the compiler's own memory must be there from the start, or it would pass for a leak


class Stalling(Handa):
    def decide(self, situation: Situation) -> Votes:
        if (order := Path(os.environ["STALL_ORDER"])).exists():
            fault, seconds = order.read_text().split(",")
            order.unlink()
            end = time.monotonic() + float(seconds)
            while time.monotonic() < end:
                if fault == "compile":
                    _compile()
        return super().decide(situation)
