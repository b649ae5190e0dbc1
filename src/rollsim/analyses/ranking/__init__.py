"""The ranking of a round robin."""
