"""Names that files and the command line share. `--help` reads them, so nothing heavy is imported."""

from typing import Literal, get_args

Fitness = Literal["steps", "score", "levels", "pace", "per_life"]
FITNESSES: tuple[Fitness, ...] = get_args(Fitness)

OptimiserName = Literal["es", "race", "pbil", "cma"]
OPTIMISERS: tuple[OptimiserName, ...] = get_args(OptimiserName)
