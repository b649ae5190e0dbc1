"""What compiled code is made of: structs, bits, dice, views, and the cache that keeps it."""
