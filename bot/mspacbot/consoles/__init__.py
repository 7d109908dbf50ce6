"""Consoles give pictures and take the stick: a desktop window, an emulator in lock step, a replay."""
