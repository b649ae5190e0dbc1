"""The built-in games. Each is found by its entry point, like any other package's."""
