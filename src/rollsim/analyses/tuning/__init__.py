"""Searching for the best settings, and checking the winner on other dice."""
