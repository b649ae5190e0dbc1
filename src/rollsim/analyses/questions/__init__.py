"""The questions of an experiment: played, judged, and told."""
