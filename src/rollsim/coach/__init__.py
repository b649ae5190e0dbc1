"""The coach: `advise` ranks moves, `review` grades a game, and `play` runs one in the terminal."""
