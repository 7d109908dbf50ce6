"""The commands: wiring only, one file each."""
