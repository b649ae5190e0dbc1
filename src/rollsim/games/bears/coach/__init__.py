"""`advise` and `review` for Rolling Bears."""
