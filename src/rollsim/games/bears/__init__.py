"""Rolling Bears. `game.BEARS` is all that the shared layers see."""
