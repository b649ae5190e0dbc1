"""Estimators, from exact sums to intervals and standings. They play no games."""
