"""Stage 1: get pictures of the game from the screen, a recording, a video or images."""
