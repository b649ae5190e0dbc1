"""Questions, habits and tuning, for every game; and what the games' studies share."""
