"""How the policies and the settings compare. Every experiment has this analysis."""
