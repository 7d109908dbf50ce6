"""The agents' parameters for the arcade game. docs/lookahead.md says where they come from."""

PRESETS: dict[str, dict[str, float]] = {
    "lookahead": {
        "avoid": 80,
        "spare": 1.8,
        "reserve": 3000,
        "close_x1": 4,
        "close_x2": 10,
        "long_fright_x1": 30,
        "long_fright_x2": 250,
        "patience_x1": 600,
        "patience_x2": 2000,
        "danger_half_life": 100,
    }
}
