"""`rollsim serve`: one page for every game, and its server. A game may bring a `Board`."""
