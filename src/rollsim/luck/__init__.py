"""The luck of the dice, measured roll by roll so that it can be taken off a result."""
