"""A Monte Carlo strategy lab for Rolling America, Rolling Japan and Rolling Bears."""
