"""The built-in policies, and what users' policies see."""
