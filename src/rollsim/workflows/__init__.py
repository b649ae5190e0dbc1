"""What the commands and the Python interface do, from start to finish."""
