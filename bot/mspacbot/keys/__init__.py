"""Stage 5: press keys in the game's window only, allow for their delay, and leave none stuck down."""
