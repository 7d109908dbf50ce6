"""The agents' parameters for the arcade game. docs/lookahead.md says where they come from."""

PRESETS: dict[str, dict[str, float]] = {"lookahead": {}}
