"""`advise`, `review` and `play` for Rolling America and Rolling Japan."""
