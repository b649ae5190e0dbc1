"""`advise` for Rolling Bears."""
