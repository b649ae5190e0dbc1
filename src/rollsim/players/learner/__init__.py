"""Learns the value of positions by self-play, and plays by it as `expert`."""
