"""How the cartridge's ghosts move. docs/agents.md says where the figures come from."""

from collections.abc import Mapping
from functools import cache

from mspacbot.editions.edition import GhostModel

_PIXELS_IN_16_FRAMES = {"orange": (8, 12), "cyan": (9, 13), "pink": (10, 14), "red": (11, 15)}  # across, down
# Only one ghost can choose its way in a frame, and the slower ones wait.
_TIME_LOST = {"orange": 0.07, "cyan": 0.035, "pink": 0.025, "red": 0.01}
_FIRST_LEVEL_PACE = 15 / 16
_STEPS_A_PIXEL_DOWN = 3 / 4
_FIRST_LONG_CHASE = 5  # From this level on, the ghosts chase her for longer.

_EARLY = GhostModel(
    speed=0,
    aim_height=8 / 9,
    roam_steps=76,
    chance_steps=100,
    aim_error_growth=0.03,
    # These four, here and below, are fitted by scripts/fit/atari_ghosts.py.
    leave_chase_chance=0.4,
    new_corner_chance=0.07,
    random_turn_chance=0.0022,
    aim_error=0.11,
)
_LATE = _EARLY._replace(leave_chase_chance=0.2, new_corner_chance=0.011, aim_error=0.57)


@cache
def ghost_models(level: int) -> Mapping[str, GhostModel]:
    usual = _EARLY if level < _FIRST_LONG_CHASE else _LATE
    pace = _FIRST_LEVEL_PACE if level == 1 else 1
    return {
        name: usual._replace(
            speed=pace * (1 - _TIME_LOST[name]) * across / 16,
            vertical_pace=down * _STEPS_A_PIXEL_DOWN / across,
        )
        for name, (across, down) in _PIXELS_IN_16_FRAMES.items()
    }
