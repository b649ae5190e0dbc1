"""`rollsim serve`: the server and its guards. The page itself comes from a game's coach."""
