"""Exact best play, for one or two players."""
