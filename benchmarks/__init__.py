"""Measurements and tuning scripts. `make bench` runs the measurements."""
