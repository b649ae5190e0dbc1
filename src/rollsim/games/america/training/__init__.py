"""Fits and stores the models of `expert` for Rolling America and Rolling Japan."""
