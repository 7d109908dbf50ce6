"""Stage 3: the maze as a graph, and distances along it."""

from mspacbot.maze.graph import DIRECTIONS, DOWN, LEFT, NOWHERE, RIGHT, UP, Lattice, Maze, reverse

__all__ = ["DIRECTIONS", "DOWN", "LEFT", "NOWHERE", "RIGHT", "UP", "Lattice", "Maze", "reverse"]
