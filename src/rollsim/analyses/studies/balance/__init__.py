"""The balance study, for every game. A game may add data to it, as a `Guide`."""
