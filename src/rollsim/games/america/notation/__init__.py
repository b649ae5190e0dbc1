"""Moves, records and positions as text."""
