"""Users' .py files: loaded, checked, compiled and tracked."""
