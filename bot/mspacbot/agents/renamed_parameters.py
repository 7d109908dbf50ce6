"""Migrate a parameter file of `discovered` from 0.3.0, whose rules and terms had other names."""

from collections.abc import Mapping

from mspacbot.agents import AGENTS

_IN_BOTH = {"prey_slack_short": "prey_slack_ample", "shun_prey_slack": "hunt", "seek_back": "keep_going"}
_NEW_NAMES = {
    "atari": _IN_BOTH
    | {
        "dot_very_near": "dot_within_100",
        "hunger_mild": "hunger_keen",
        "lead2_poor": "short_escape_lead_poor",
        "oncoming_far": "oncoming_near",
        "pill_lead_poor": "pill_lead_good",
        "room_very_ample": "room_over_70",
        "seek_room": "keep_room_if_dot_near",
        "seek_room_2": "keep_room",
        "seek_oncoming": "avoid_oncoming_ghost",
        "shun_meal": "seek_meal",
        "shun_meal_2": "keep_going_if_not_meal",
        "shun_lead2": "secure_short_escape",
        "shun_room": "keep_room_if_hunger_not_keen",
        "shun_prey": "leave_prey",
    },
    "arcade": _IN_BOTH
    | {
        "food_far": "food_near",
        "lead_poor": "lead_good",
        "lead3_poor": "middle_escape_lead_poor",
        "seek_room": "keep_room",
        "seek_back_2": "seek_pill_if_nearest_ghost_near",
        "seek_lead": "risk_next_turn",
        "shun_oncoming": "avoid_oncoming_ghost",
        "shun_lead": "secure_next_turn",
        "shun_lead3": "secure_middle_escape",
        "shun_food": "seek_food",
    },
}
"""A parameter's name is one of these with an ending, such as `_x1` or `_weight`."""


def with_new_names(given: Mapping[str, object], edition: str | None) -> Mapping[str, object]:
    """Return the values under their present names. If the edition is unknown, the names tell it."""
    for each in [edition] if edition else _NEW_NAMES:
        renamed = {}
        for name, value in given.items():
            stem, mark, ending = name.rpartition("_")
            renamed[_NEW_NAMES[each].get(stem, stem) + mark + ending] = value
        if len(renamed) == len(given) and set(renamed) <= set(
            AGENTS["discovered"].in_edition(each).space.names
        ):
            return renamed
    return given
