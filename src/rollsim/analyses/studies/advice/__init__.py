"""The `advice` study: a search for a short list of habits, in any game."""
