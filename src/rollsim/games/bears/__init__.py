"""Rolling Bears."""
