"""The project's own simulator of both editions. It has no pictures, and a game takes milliseconds."""
