"""A game in a window: seen through mss, and played through pynput."""
