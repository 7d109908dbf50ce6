"""The agents' parameters for the arcade game. docs/lookahead.md says where they come from."""

PRESETS: dict[str, dict[str, float]] = {
    "lookahead": {
        "avoid": 80,
        "hunt": 3.1,
        "fruit": 0.546,
        "spare": 2.18,
        "lure": 0.0596,
        "reserve": 3000,
        "close_x1": 4,
        "close_x2": 10,
        "long_fright_x1": 30,
        "long_fright_x2": 250,
        "patience_x1": 536,
        "patience_x2": 2110,
        "danger_half_life": 100,
        "prize_half_life": 753,
        "closing_speed": 0.715,
    }
}
