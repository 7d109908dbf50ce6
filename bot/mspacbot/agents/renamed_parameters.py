"""Migrate the stored parameters of shipped agents, which earlier releases named otherwise."""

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
"""The names in `discovered` of 0.3.0, and their successors. A parameter adds an ending, such as `_x1`."""


def is_retired(agent: str, parameter: str, edition: str | None) -> bool:
    """Whether only an earlier release had this parameter, so that a stored value of it is passed over."""
    if agent != "lookahead":
        return False
    # Before 0.4.0, the arcade game had the Atari's search and its parameters.
    on_atari, here = (set(AGENTS[agent].in_edition(each).space.names) for each in (None, edition))
    return parameter in {"tidy", "lure", "boldness", "detour"} | (on_atari - here)


def migrated(agent: str, given: Mapping[str, object], edition: str | None) -> Mapping[str, object]:
    """Return the values under their present names. If the edition is unknown, the names tell it."""
    if agent != "discovered":
        return {name: value for name, value in given.items() if not is_retired(agent, name, edition)}
    for each in [edition] if edition else _NEW_NAMES:
        renamed = {}
        for name, value in given.items():
            stem, mark, ending = name.rpartition("_")
            renamed[_NEW_NAMES[each].get(stem, stem) + mark + ending] = value
        if len(renamed) == len(given) and set(renamed) <= set(AGENTS[agent].in_edition(each).space.names):
            return renamed
    return given
