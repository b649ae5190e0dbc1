"""The policies that every game has without writing them."""
