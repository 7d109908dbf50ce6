"""Fill numba's cache for an edition. The search is compiled with the arcade, to share out the work.

python scripts/compile_kernels.py EDITION
"""

import sys

from mspacbot.consoles.base import ConsoleSettings
from mspacbot.editions import DEFAULT_EDITION
from mspacbot.games.players import choose_player
from mspacbot.games.warm_up import warm_up

if __name__ == "__main__":
    edition = sys.argv[1]
    agent = "handa" if edition == DEFAULT_EDITION else "lookahead"
    warm_up(choose_player(agent, None), ConsoleSettings(edition=edition))
