"""What the games' studies share."""
