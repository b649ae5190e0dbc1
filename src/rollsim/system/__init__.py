"""The machine: its files, folders and threads, and hashes of what is on it."""
