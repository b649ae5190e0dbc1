"""Rolling America and Rolling Japan."""
