"""What Rolling Bears adds to the studies that every game has."""
