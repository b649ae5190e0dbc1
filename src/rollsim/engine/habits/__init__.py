"""Habits: a short list of lines that narrow the moves of any policy, in any game."""
