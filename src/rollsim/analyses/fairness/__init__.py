"""Whether seats, places and handicaps give equal shares of the wins."""
