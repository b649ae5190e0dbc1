"""From games to exact sums, and from sums to estimates and tables."""
