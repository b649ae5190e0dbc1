"""The rule options, the position, and the compiled rules."""
