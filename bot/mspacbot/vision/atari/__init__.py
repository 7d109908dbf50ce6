"""Vision for the Atari 2600 cartridge."""
