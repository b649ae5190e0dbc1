"""A run's output folder: its files, its stored inputs, and the runs before it."""
