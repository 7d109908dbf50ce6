"""From single frames' evidence to a belief that lasts: positions, food and the game's phase."""
