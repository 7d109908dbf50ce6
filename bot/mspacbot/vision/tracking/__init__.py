"""The parts that both editions' trackers share: sprite tracks, food, the score and the phase."""
