"""What a run finds out. Each analysis has a folder, and `registry.py` lists them."""
