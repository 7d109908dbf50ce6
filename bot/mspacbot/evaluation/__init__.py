"""Play many games on workers, and turn them into scores, fitnesses and statistics."""
