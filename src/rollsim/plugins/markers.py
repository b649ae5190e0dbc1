"""What an author's `to_move` gives in place of a seat."""

# No slip in arithmetic on seats reaches either.
CHANCE, OVER = -1_234_567_891, -1_987_654_321
