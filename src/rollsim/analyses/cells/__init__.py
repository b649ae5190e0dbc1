"""The experiment's own cells, played. It is no analysis, but what the analyses start from."""
