"""The `tune` of an experiment: its goal, and the settings that a search may vary."""
