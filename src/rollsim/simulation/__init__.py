"""Playing the games of a table."""
