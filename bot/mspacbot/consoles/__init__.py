"""Consoles give pictures and take the stick: a desktop window, the headless emulator, a replay."""
