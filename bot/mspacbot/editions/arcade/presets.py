"""The agents' parameters for the arcade game. docs/lookahead.md says where they come from."""

PRESETS: dict[str, dict[str, float]] = {
    "lookahead": {
        "avoid": 80,
        "escape": 0,
        "graze": 0.031,
        "tidy": 0.709,
        "corridor": 0.604,
        "hunt": 3.1,
        "fruit": 0.546,
        "spare": 2.18,
        "tour": 0,
        "commit": 0.0122,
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
        "calm_steps": 24,
        "ticks": 35,
        "beam": 8,
    }
}
