"""Vision for the arcade game."""
