"""The key `studies`, and what the studies of all games share."""
