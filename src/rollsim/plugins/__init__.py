"""Finding games, and compiling the games and policies that users write."""
