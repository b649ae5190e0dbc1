"""The page of `rollsim serve`. Python decides everything; `static/` only draws and reports taps."""
