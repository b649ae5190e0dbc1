"""What every game and layer shares. Nothing here knows any one game."""
