"""Plays Ms. Pac-Man from pixels. `Bot` turns pictures into stick positions.

A picture passes through five stages, each a folder: capture, vision, maze, fuzzy and keys.
`loop.py` joins them to an emulator, and `evolution` tunes the rules by the games' results.
"""

import lazy_loader

# The names in __init__.pyi load on first use, since `--help` must not wait for numba and OpenCV.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
