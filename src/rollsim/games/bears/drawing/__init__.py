"""Pictures, and the game's own sections of a report."""
