"""Experiments: reading and checking them, and expanding them into cells."""
